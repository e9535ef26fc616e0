"""Which part of a bearing is faulty, from its fault frequencies in the envelope of the vibration.

The modules, in the order that a recording passes through them: `envelopes`, `lines` and
`families` make a `survey`; `combs` and `bursts` search it; `signs` judges what they find,
against a `reference` if there is one; `naming` picks the part; `evidence` words the result.
"""

from faultda.features.bearing.evidence import Evidence, Spectrum, find_evidence
from faultda.features.bearing.pulses import Pulses
from faultda.features.bearing.reference import Reference, healthy_reference

__all__ = ["Evidence", "Pulses", "Reference", "Spectrum", "find_evidence", "healthy_reference"]
