"""The names that configs know the steps by."""

from faultda.features.bands import Bands
from faultda.features.base import Step
from faultda.features.envelope import Envelope
from faultda.features.evidence import BearingEvidence
from faultda.features.orders import Orders
from faultda.features.psffc import PSFFC
from faultda.features.scaling import L2Norm, MinMax, Standardise
from faultda.features.spectrum import FFT
from faultda.features.wavelets import MODWPT, WPT

STEPS: dict[str, type[Step]] = {
    "fft": FFT,
    "modwpt": MODWPT,
    "wpt": WPT,
    "bands": Bands,
    "envelope": Envelope,
    "evidence": BearingEvidence,
    "orders": Orders,
    "l2norm": L2Norm,
    "minmax": MinMax,
    "standardise": Standardise,
    "psffc": PSFFC,
}
