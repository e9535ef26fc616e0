"""A network of your own on raw windows: check it, search its settings, and draw its features.

Needs `pip install "faultda[deep]"`. It runs on the simulated `demo`, so it downloads nothing.
"""

from torch import nn

import faultda
from faultda.conformance import check_method
from faultda.methods import CNN


class BandEnergies(nn.Module):
    """Learns a bank of filters, and gives the log energy of each: (n, channels, samples) in."""

    def __init__(self, channels: int, bands: int = 24) -> None:
        super().__init__()
        self.filters = nn.Conv1d(channels, bands, kernel_size=64, stride=16, bias=False)
        self.scale = nn.BatchNorm1d(bands)

    def forward(self, windows):
        energies = self.filters(windows).square().mean(dim=2)
        return self.scale((energies + 1e-6).log())


if __name__ == "__main__":
    mine = CNN(backbone=BandEnergies, adaptation="mkmmd", steps=100)
    check_method(mine)

    trials = faultda.run(
        "demo",
        methods={"Mine": {"method": mine, "grid": {"weight": [0.1, 1.0]}}},
        only=["Mine", "MRMI"],
        tasks=["A->B"],
        trials=2,
        name="own_network",
    )
    print(trials.groupby("method")["accuracy"].mean())
    print(*faultda.plot("results/own_network", kind="tsne", focus="Mine"))
