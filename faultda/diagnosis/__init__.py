"""Naming the fault in unlabelled recordings."""

from faultda.diagnosis.verdicts import diagnose

__all__ = ["diagnose"]
