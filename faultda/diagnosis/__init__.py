"""Verdicts on new recordings: is one usable, is it healthy, and if not, is it a known fault?

`examiner` takes a file through `checks` and `steadiness` to its `profiles`. `references` finds
the nearest label by `likeness`, `health` weighs its `departure` from healthy, and `judge` decides.
`parts` adds the bearing's evidence.
"""

from faultda.diagnosis.calls import diagnose, train
from faultda.diagnosis.machine import MachineModel
from faultda.diagnosis.model_file import load_model
from faultda.diagnosis.verdict import Verdict

__all__ = ["MachineModel", "Verdict", "diagnose", "load_model", "train"]
