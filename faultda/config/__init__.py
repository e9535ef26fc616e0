"""YAML in, a validated Config out."""

from faultda.config.experiment import Config, Experiment, load_config
from faultda.config.rows import Fit, Row

__all__ = ["Config", "Experiment", "Fit", "Row", "load_config"]
