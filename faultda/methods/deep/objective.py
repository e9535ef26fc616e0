"""What the training loop asks of an adaptation: the loss of one step."""

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn.functional import cross_entropy


@dataclass(frozen=True)
class Batch:
    """What the network made of one step's windows: source rows first, then the target's."""

    features: Tensor
    logits: Tensor
    codes: Tensor  #: the class of each source row
    domains: Tensor  #: and its source domain
    #: How strongly to adapt at this step: it rises from 0 to the `weight` setting.
    strength: float

    @property
    def n_source(self) -> int:
        return len(self.codes)

    def split(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        return rows[: self.n_source], rows[self.n_source :]

    def errors(self) -> Tensor:
        """The cross-entropy of each source row."""
        return cross_entropy(self.logits[: self.n_source], self.codes, reduction="none")


class Adaptation(nn.Module):
    """A linear classifier on `width` features, and its cross-entropy on the source.

    Subclasses add a `penalty` to that loss, or replace it.
    """

    def __init__(self, width: int, classes: int, domains: int) -> None:
        super().__init__()
        self.head: nn.Module = nn.Linear(width, classes)

    def logits(self, features: Tensor) -> Tensor:
        return self.head(features)

    def decide(self, features: Tensor) -> Tensor:
        """The class of each row, or −1 for unknown."""
        return self.logits(features).argmax(dim=1)

    def forward(self, batch: Batch) -> Tensor:
        return batch.errors().mean() + self.penalty(batch)

    def penalty(self, batch: Batch) -> Tensor | float:
        return 0.0
