"""The score by which a search chooses among grid points without target labels."""

from faultda.pair import Array, DomainPair


def label_free_score(pair: DomainPair, predicted: Array) -> float:
    raise NotImplementedError
