"""One training recording, checked and cut to the stretches in which the machine runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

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
from faultda.diagnosis.machine import SHORTEST, suited
from faultda.diagnosis.profiles import Profile, profile_of, step_of
from faultda.features.bearing import Evidence, Reference, find_evidence
from faultda.model import Model


@dataclass(frozen=True, eq=False)
class Example:
    recording: Recording
    rate_hz: float
    stretches: list[Array]  #: in which the machine runs
    _profiles: dict[Model, Profile] = field(default_factory=dict, repr=False)

    @property
    def longest(self) -> Array:
        return max(self.stretches, key=lambda stretch: stretch.shape[1])

    def profile(self, model: Model) -> Profile:
        """Kept, since the search for impostors and the model need the same one."""
        if model not in self._profiles:
            own = suited(model, self.rate_hz, self.longest.shape[1])
            if own.window < 2 * self.rate_hz / step_of(model).burst_hz:
                name = self.recording.name
                raise InputError(f"{name} is far shorter than the others; remove it.")
            self._profiles[model] = profile_of(own, self.stretches, self.recording.rpm)
        return self._profiles[model]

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
