"""The deep baselines. Only `estimator` and `inputs` can be imported without PyTorch."""

from faultda.methods.deep.estimator import CNN

__all__ = ["CNN"]
