from dataclasses import dataclass

from faultda.methods.matching import Matching


@dataclass(kw_only=True, eq=False)
class TCA(Matching):
    """Transfer component analysis (Pan et al. 2011): the mean gap plus a ridge."""
