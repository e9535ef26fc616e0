"""YAML in, a validated Config out."""

from faultda.config.experiment import Config, Domain, Experiment, Task, load_config
from faultda.config.rows import Fit, Row

__all__ = ["Config", "Domain", "Experiment", "Fit", "Row", "Task", "load_config"]
