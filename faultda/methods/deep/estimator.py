"""`method: cnn`. PyTorch is imported only once a network is built."""

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from faultda.core import limits
from faultda.core.context import UNKNOWN
from faultda.core.errors import InputError, located, unknown
from faultda.core.extras import missing_extra
from faultda.core.numerics import Array, renumbered
from faultda.core.pair import DomainPair
from faultda.methods.base import Domain, Method
from faultda.methods.deep.inputs import spectra, standardised

AdaptationName = Literal[
    "none", "adabn", "mkmmd", "jmmd", "coral", "dann", "cdan", "dsan", "mcd", "pada", "uan",
    "groupdro",
]  # fmt: skip

#: The built-in backbones, with about how many bytes a training step holds for each input value.
_STEP_BYTES = {"small": 100, "wdcnn": 40, "udtl": 2000}


@dataclass(kw_only=True, eq=False)
class CNN(Method):
    """A convolutional network on raw windows, with one of the usual deep adaptations.

    Every adaptation trains for the same steps on the same source batches, and keeps its last
    weights. It needs PyTorch: `pip install "faultda[deep]"`.
    """

    takes: ClassVar[str] = "windows"
    # A network draws every window towards some class, so its classes must claim less room.
    # A tenth best told known faults from left-out ones on four tasks among CWRU's loads.
    _reach_share: ClassVar[float] = 0.1

    # The defaults were chosen together for all adaptations, on six tasks among CWRU's loads.
    adaptation: Annotated[AdaptationName, Field(description="How it adapts.")] = "none"
    backbone: Annotated[
        Any, Field(description="small, wdcnn or udtl; in Python also your own torch.nn.Module.")
    ] = "small"
    input: Annotated[Literal["raw", "spectrum"], Field(description="What it is shown.")] = "raw"
    steps: Annotated[int, Field(ge=1, description="Updates; training never stops early.")] = 400
    batch: Annotated[
        int, Field(ge=2, le=1024, description="Windows from each domain in an update.")
    ] = 40
    learning_rate: Annotated[float, Field(gt=0, le=1, description="Adam's peak step size.")] = 0.01
    weight: Annotated[float, Field(ge=0, description="Weight of the adaptation's loss.")] = 1.0
    seed: Annotated[int, Field(ge=0, description="Mixed with the trial's own seed.")] = 0
    device: Annotated[Literal["cpu", "cuda", "mps"], Field(description="Where it trains.")] = "cpu"

    @property
    def needs_target(self) -> bool:
        return self.adaptation not in ("none", "groupdro")

    def check_settings(self) -> None:
        super().check_settings()
        if not callable(self.backbone) and str(self.backbone) not in _STEP_BYTES:
            raise unknown("backbone", self.backbone, _STEP_BYTES)
        if find_spec("torch") is None:
            raise missing_extra("cnn", "deep")
        if self.device != "cpu":
            from faultda.methods.deep.runtime import require_device

            with located("device"):
                require_device(self.device)
        if callable(self.backbone):
            from faultda.methods.deep.backbones import canonical

            self.backbone = canonical(self.backbone)

    def check_size(self, windows: int, features: int) -> None:
        if isinstance(self.backbone, str):
            limits.require_memory(
                _STEP_BYTES[self.backbone] * 2 * self.batch * features,
                f"a step of the backbone {self.backbone}",
                "Ask for shorter windows or a smaller batch.",
            )

    def _learn(self, pair: DomainPair) -> None:
        from faultda.methods.deep.network import TrainedNetwork
        from faultda.methods.deep.training import Lesson

        if self.adaptation == "uan" and UNKNOWN in self.classes_.tolist():
            raise InputError(f"with uan, {UNKNOWN} means unknown; give that class another label.")
        known = pair.context.domains
        domains = np.zeros_like(pair.codes) if known is None else renumbered(known)
        source = Lesson(self._inputs(pair.source), pair.codes, domains)
        target = self._inputs(pair.target) if self.needs_target else source.inputs[:0]
        seed = int(np.random.default_rng([self.seed, pair.context.seed]).integers(2**63))
        self.network_ = TrainedNetwork(self, source, target, seed)

    def _inputs(self, windows: Array) -> Array:
        return spectra(windows) if self.input == "spectrum" else standardised(windows)

    def _embed(self, X: Array, domain: Domain) -> Array:
        return self.network_.features(self._inputs(X), domain).astype(np.float64)

    def _classify(self, embedded: Array) -> Array:
        return self.network_.decide(embedded)
