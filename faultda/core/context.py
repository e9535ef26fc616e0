"""What a method may know of a trial besides its features. Scored labels have no place in it."""

from dataclasses import dataclass, field, replace

from faultda.core.numerics import Array

#: What `predict` gives for a window that belongs to no class of the source.
UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Context:
    """Given to a `fit` that has a `context` keyword. What is not known is None or empty."""

    #: Differs from trial to trial, and is the same for every method and worker.
    seed: int = 0
    rate_hz: float | None = None
    #: The shaft speed of each window: the source's, then the target's.
    rpm: Array | None = None
    #: For each bearing part, its fault frequency in shaft orders at each of those windows.
    fault_orders: dict[str, Array] = field(default_factory=dict)
    #: The number of the domain that each source window came from.
    domains: Array | None = None
    #: True for each source window that is really a labelled window of the target.
    shots: Array | None = None
    #: For each column, the channel and kind of feature that it belongs to.
    blocks: Array | None = None
    #: For each block, the class of the step that made it.
    block_steps: tuple[type, ...] = ()
    #: The labels of the source that mean healthy.
    healthy: tuple[int, ...] = ()

    def of_other_windows(self) -> "Context":
        """Without what is known of each window."""
        return replace(self, rpm=None, fault_orders={}, domains=None, shots=None)
