"""Bearing evidence beside two open tools: who names the part, and how soon."""

import contextlib
import io
from functools import partial

from bearing_trials import as_shown, rig_recordings, tally, verdict_on
from machines import ORDERS, machine
from openconmo.benchmark_methods import envelope
from openconmo.kurtogram import fast_kurtogram
from openconmo.utils import bandpass_filter
from predictive_maintenance_mcp.diagnostics.bearing_analyzer import check_frequency_set

from benchmarks.common import best_seconds
from faultda.data.bearings import bearing_orders
from faultda.features.bearing import find_evidence

#: In the order of the peer's own catalog, because it gives a tie to the first.
ACRONYMS = {"outer": "BPFO", "inner": "BPFI", "ball": "BSF", "cage": "FTF"}


def peers_part(case):
    """By predictive-maintenance-mcp with its defaults, from the orders that faultda is given."""
    orders = bearing_orders(case.bearing)
    orders["ball"] /= 2  # its BSF is the plain spin frequency
    frequencies = {acronym: orders[part] * case.rpm / 60 for part, acronym in ACRONYMS.items()}
    found = check_frequency_set(case.samples, case.rate_hz, frequencies, case.rpm)
    return {acronym: part for part, acronym in ACRONYMS.items()}.get(found["most_likely_fault"])


def kurtogram_and_envelope(samples, rate_hz, levels):
    with contextlib.redirect_stdout(io.StringIO()):
        *_, centre_hz, width_hz = fast_kurtogram(samples.copy(), rate_hz, levels)
        return envelope(bandpass_filter(samples, rate_hz, centre_hz, width_hz), rate_hz)


def measure():
    cases = rig_recordings()
    yield {
        "Work": f"Right part / wrong part / false alarms, on {len(cases)} real recordings",
        "faultda": as_shown(tally(cases, [verdict_on(case) for case in cases])),
        "Peer": as_shown(tally(cases, [peers_part(case) for case in cases])),
        "Peer is": "predictive-maintenance-mcp",
        "Ratio": "",
    }
    # The kurtogram's default is 7 levels, and a second at 12 kHz allows 6. With 3 its finest
    # bands are about as fine as faultda's.
    for seconds, rate_hz, levels in (
        (10, 12_000, 7),
        (10, 12_000, 3),
        (1, 12_000, 6),
        (5, 51_200, 7),
    ):
        samples = machine("inner", seconds=seconds, rate_hz=rate_hz)
        ours = best_seconds(partial(find_evidence, samples, rate_hz, 1800, ORDERS), 7)
        theirs = best_seconds(partial(kurtogram_and_envelope, samples, rate_hz, levels), 7)
        yield {
            "Work": f"Evidence from {seconds} s at {rate_hz:,} Hz (simulated)",
            "faultda": f"{1000 * ours:.1f} ms",
            "Peer": f"{1000 * theirs:.1f} ms",
            "Peer is": f"openconmo's kurtogram ({levels} levels) and envelope",
            "Ratio": f"{theirs / ours:.1f}×",
        }
