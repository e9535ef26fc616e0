"""The preprocessing steps, and the names that configs know them by."""

from faultda.features.bands import Bands
from faultda.features.base import Extractor, Step, Transformer, Windows
from faultda.features.envelope import Envelope
from faultda.features.orders import Orders
from faultda.features.psffc import PSFFC
from faultda.features.scaling import L2Norm, MinMax, Standardise
from faultda.features.spectrum import FFT
from faultda.features.wavelets import MODWPT, WPT

__all__ = [
    "FFT",
    "MODWPT",
    "PSFFC",
    "STEPS",
    "WPT",
    "Bands",
    "Envelope",
    "Extractor",
    "L2Norm",
    "MinMax",
    "Orders",
    "Standardise",
    "Step",
    "Transformer",
    "Windows",
]

STEPS: dict[str, type[Step]] = {
    "fft": FFT,
    "modwpt": MODWPT,
    "wpt": WPT,
    "bands": Bands,
    "envelope": Envelope,
    "orders": Orders,
    "l2norm": L2Norm,
    "minmax": MinMax,
    "standardise": Standardise,
    "psffc": PSFFC,
}
