"""The adaptations that need no adversary, and the names of them all."""

import torch
from torch import Tensor

from faultda.methods.deep import losses
from faultda.methods.deep.adversaries import CDAN, DANN, MCD, PADA, UAN
from faultda.methods.deep.objective import Adaptation, Batch


class MKMMD(Adaptation):
    """Multi-kernel maximum mean discrepancy (DAN; Long et al. 2015)."""

    def penalty(self, batch: Batch) -> Tensor:
        return batch.strength * losses.mk_mmd(*batch.split(batch.features))


class JMMD(Adaptation):
    """MMD of features and predictions jointly (JAN; Long et al. 2017)."""

    def penalty(self, batch: Batch) -> Tensor:
        probabilities = batch.split(batch.logits.softmax(dim=1))
        return batch.strength * losses.joint_mmd(*batch.split(batch.features), *probabilities)


class CORAL(Adaptation):
    """Deep correlation alignment (Sun and Saenko 2016)."""

    def penalty(self, batch: Batch) -> Tensor:
        return batch.strength * losses.coral(*batch.split(batch.features))


class DSAN(Adaptation):
    """MMD within each class, by the target's predicted probabilities (Zhu et al. 2021)."""

    def penalty(self, batch: Batch) -> Tensor:
        _, p_target = batch.split(batch.logits.detach().softmax(dim=1))
        sides = batch.split(batch.features)
        return batch.strength * losses.local_mmd(*sides, batch.codes, p_target)


class GroupDRO(Adaptation):
    """The source domains that are fitted worst come to weigh most (Sagawa et al. 2020)."""

    #: The paper's step size for the weights.
    RATE = 0.01
    log_weights: Tensor

    def __init__(self, width: int, classes: int, domains: int) -> None:
        super().__init__(width, classes, domains)
        self.register_buffer("log_weights", torch.zeros(domains))

    def forward(self, batch: Batch) -> Tensor:
        every = torch.arange(len(self.log_weights), device=batch.domains.device)
        members = batch.domains == every[:, None]
        errors = (members * batch.errors()).sum(dim=1) / members.sum(dim=1).clamp_min(1)
        self.log_weights += self.RATE * errors.detach()
        return self.log_weights.softmax(dim=0) @ errors


ADAPTATIONS: dict[str, type[Adaptation]] = {
    "none": Adaptation,
    "adabn": Adaptation,  # it adapts after training
    "mkmmd": MKMMD,
    "jmmd": JMMD,
    "coral": CORAL,
    "dann": DANN,
    "cdan": CDAN,
    "dsan": DSAN,
    "mcd": MCD,
    "pada": PADA,
    "uan": UAN,
    "groupdro": GroupDRO,
}
