"""One training recording, checked and cut to the stretches in which the machine runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from faultda.core.errors import InputError, located
from faultda.core.numerics import Array
from faultda.data.catalog import Recording
from faultda.data.signals import Signal
from faultda.diagnosis.checks import (
    DEAD_LEVELS,
    clipped_share,
    converter_levels,
    running,
    speed_flaw,
)
from faultda.diagnosis.machine import SHORTEST
from faultda.features.bearing import Evidence, Reference, find_evidence


@dataclass(frozen=True, eq=False)
class Example:
    recording: Recording
    rate_hz: float
    stretches: list[Array]  #: in which the machine runs

    @property
    def longest(self) -> Array:
        return max(self.stretches, key=lambda stretch: stretch.shape[1])

    def evidence(
        self, orders: Mapping[str, float], healthy: Reference | None = None
    ) -> Evidence | None:
        """None unless its speed and its bearing are known. Its own bearing prevails."""
        rpm, orders = self.recording.rpm, self.recording.fault_orders or orders
        if not (rpm and orders):
            return None
        return find_evidence(self.longest, self.rate_hz, rpm, orders, healthy)


def example_of(recording: Recording, signal: Signal, notify: Callable[[str], None]) -> Example:
    spans = running(signal, recording.rpm).spans
    longest = max((span.stop - span.start for span in spans), default=0)
    with located(recording.name):
        if converter_levels(signal.samples) <= DEAD_LEVELS:
            raise InputError("it has at most three distinct values; is the sensor dead?")
        if longest < SHORTEST:
            raise InputError(
                f"{longest} samples are shorter than a window, of {SHORTEST} at least."
            )
        if flaw := speed_flaw(signal, recording.rpm):
            raise InputError(f"{flaw}.")
    if share := clipped_share(signal.samples):
        notify(f"{recording.name}: {share:.1%} of its samples are clipped.")
    return Example(recording, signal.rate_hz, [signal.samples[:, span] for span in spans])
