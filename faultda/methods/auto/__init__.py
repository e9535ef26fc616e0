"""`auto`: group the target's windows, then name the groups together."""

from faultda.methods.auto.estimator import Auto

__all__ = ["Auto"]
