"""From a recording's profile to a verdict: is it healthy, and if not, is it a known fault?"""

from dataclasses import replace

import numpy as np

from faultda.diagnosis.case import Case
from faultda.diagnosis.verdict import UNKNOWN, Verdict

#: A label is given from this probability on.
_LIKELY = 0.55
#: It must also hold this share among the known labels.
_CLEAR = 0.8
#: Less will do for a recording that is within the healthy limits.
_NEARER = 0.65
#: The probability of a label whose recording it fits within the healthy limits. A recording that
#: is within them of a healthy one needs as much to be called a fault.
_FITTING = 0.75
#: A recording with other tones or lines than its label's may hold a fault more, or one less. So
#: may one whose speed or load could hide a fault.
_PERHAPS_MORE = 0.88
#: Known faults vouch for a match with healthy if it is this likely, against this many of them.
#: Against fewer, a faint fault that training lacks leads them by as much.
_VOUCHED, _VOUCHERS = 0.83, 3
#: A fault may grow twenty times louder and keep its spectrum. More is a mistake of scale.
_SCALE_DB = 26.0
#: Fewer turns of the shaft than this cannot show that nothing is wrong.
_HEALTHY_TURNS = 4.0
#: Nor can less than this share of the training recordings' frequencies.
_HEALTHY_COVERAGE = 0.2
#: Below this share, healthy is less sure.
_FULL_COVERAGE = 0.8
#: A label needs this much resemblance to the machine; another load takes the rest away.
_SOME_RESEMBLANCE = 0.7


def judge(case: Case) -> Verdict:
    case = case.without_ruled_out()
    verdict = _as_healthy(case) or _out_of_scale(case) or _as_known_fault(case) or _unnamed(case)
    if case.health is None or verdict.status == "idle":
        return verdict
    return replace(verdict, severity_db=case.health.severity_db)


def misstated_speed(case: Case) -> Verdict | None:
    """At a wrong speed, one part's lines pass for another's. It shows if the recording repeats a
    known fault's at that one's own speed, down to its tones."""
    other = case.at_nearest_speed()
    if not other or not other.has_nearest_tones or (found := judge(other)).condition != "faulty":
        return None
    if found.label == UNKNOWN:
        return None
    reason = (
        f"its spectra match the {found.label} recordings at their {other.new.profile.rpm:.0f} rpm, "
        f"but not at the stated {case.new.profile.rpm:.0f}: check the speed"
    )
    return replace(found.without_label(), reason=reason)


def _as_healthy(case: Case) -> Verdict | None:
    """It takes a positive match: being nearest to the healthy recordings is not enough."""
    health, match = case.health, case.match
    if health is None or case.ranking[0] not in case.healthy or _too_little(case):
        return None
    share = match.shares[[label in case.healthy for label in case.ranking]].sum()
    vouched = match.known >= _VOUCHED and len(case.labels) - len(case.healthy) >= _VOUCHERS
    fits = health.strain <= 1 and not health.may_hide_faults
    fits = fits or (vouched and health.fits_if_vouched_for)
    if not fits or share < _NEARER or case.is_mere_noise:
        return None
    here = health.departure.same_point
    # Without a known fault to compare with, a match at another speed is never called certain.
    by_limits = (0.99 if here else 0.85) - 0.3 * min(health.strain, 1) ** 2
    reason = "it matches the healthy recordings" + " at another speed or load" * (not here)
    if case.coverage < _FULL_COVERAGE:
        reason += f" up to {case.new.grid.tones[-1]:.0f} Hz"
    rise = f"{health.severity_db:.1f} dB at most" if health.severity_db else "no more than noise"
    reason += f", and exceeds them by {rise}"
    # A fault may lie in the frequencies that a lower sampling rate lacks.
    seen = 0.6 + 0.4 * min(case.coverage / _FULL_COVERAGE, 1)
    return _labelled(case, Verdict(reason, "healthy"), seen * max(match.known, by_limits))


def _out_of_scale(case: Case) -> Verdict | None:
    health, gains_db = case.health, case.match.comparison.gain_db
    nearest_healthy = case.ranking[0] in case.healthy and not case.is_mere_noise
    if health and nearest_healthy and health.differs_only_in_gain:
        return _rescaled("the healthy recordings", health.departure.gain_db)
    gain_db = gains_db[case.match.nearest[0]]
    if abs(gain_db) > _SCALE_DB and _is_likely(case):
        return _rescaled(case.ranking[0], gain_db)
    if case.is_at_rest and not (health and health.has_impacts):
        quieter = f"{-gains_db.max():.0f} dB quieter than any training recording"
        reason = f"it is {quieter}: the machine stands still, or the sensor is off it"
        return Verdict(reason, status="idle")
    return None


def _rescaled(what: str, gain_db: float) -> Verdict:
    change = f"{abs(gain_db):.0f} dB {'louder' if gain_db > 0 else 'quieter'}"
    hint = "check the unit, the sensor's sensitivity and the load"
    reason = f"its spectrum has the shape of {what} but is {change} all over: {hint}"
    return Verdict(reason, status="unfamiliar")


def _probability(case: Case) -> float:
    """A fault that shows only in its tones has little lead over other labels. It is still a fair
    match if it is not healthy, and fits its label's recording closely."""
    if case.match.known >= _FITTING or not case.health or case.health.strain <= 1:
        return case.match.known
    return _FITTING if case.repeats_nearest else case.match.known


def _is_likely(case: Case) -> bool:
    likely = _probability(case) >= _LIKELY and not case.is_mere_noise
    return likely and case.resembles(_SOME_RESEMBLANCE)


def _as_known_fault(case: Case) -> Verdict | None:
    first, second = [*case.ranking, ""][:2]
    if first in case.healthy or not _is_likely(case) or case.has_other_lines:
        return None
    health = case.health
    if health and health.strain <= 1 and case.match.known < _FITTING:
        return None
    over = f": {health.difference}" if health and health.strain > 1 else ""
    # Without healthy recordings, nothing says that a label is a fault.
    verdict = Verdict(f"its spectra match the {first} recordings{over}")
    verdict = replace(verdict, condition="faulty") if health else verdict
    if case.match.shares[0] >= _CLEAR:
        probability = min(_probability(case), case.match.ceiling)
        if probability > _PERHAPS_MORE and not case.fits_nearest(within_db=4):
            probability = _PERHAPS_MORE
        return _labelled(case, verdict, probability)
    if second in case.healthy or (health and health.strain <= 1):
        return None
    reason = f"its spectra match {first} and {second} about equally{over}"
    return _nearest(case, replace(verdict, reason=reason))


def _unnamed(case: Case) -> Verdict:
    health, familiar = case.health, case.resembles()
    knows_faults = len(case.labels) > len(case.healthy)
    # With no speed stated, a plain likeness to healthy may just be another speed.
    guessed = np.isnan(case.new.profile.rpm) and case.ranking[0] in case.healthy
    excused = guessed and case.match.known > 0.9
    if health and not excused and (health.has_impacts or (familiar and health.is_faulty)):
        others = "; it matches no known fault" * knows_faults
        verdict = Verdict(f"{health.difference}{others}", "faulty")
        if familiar:
            return _nearest(case, verdict)
        # A bad fault drowns a healthy machine's resonances, but shares those of other faults.
        reason = f"{verdict.reason}, and it may be another machine"
        return replace(verdict, reason=reason, status="unfamiliar" if knows_faults else "ok")
    if case.is_mere_noise:
        reason = "it has none of the machine's tones: check that it ran, and the sensor was on it"
        return Verdict(reason, status="unfamiliar")
    if not familiar:
        reason = (
            "its resonances are unlike those of every training recording: check that the machine, "
            "the sensor's place and the sampling rate are the same"
        ) + (f"; if they are, {health.difference}" if health and health.strain > 1 else "")
        return Verdict(reason, status="unfamiliar")
    return _nearest(case, Verdict(_doubt(case)))


def _doubt(case: Case) -> str:
    health = case.health
    if health is None:
        return "it matches no training label, and training had no healthy recording"
    if health.strain > 1:
        if health.departure.same_point:
            return f"{health.difference}: past the healthy limits, but no clear fault"
        return f"{health.difference}, but no healthy recording shares its speed and load"
    if lack := _too_little(case):
        return f"{lack} to show that it is healthy"
    if health.may_hide_faults:
        return (
            "it is within the healthy limits, but the change of speed or load could hide a fault: "
            "train on a healthy recording at this one"
        )
    fault = next(label for label in case.ranking if label not in case.healthy)
    return f"it is within the healthy limits, but about as near to the {fault} recordings"


def _too_little(case: Case) -> str:
    if case.turns < _HEALTHY_TURNS:
        return f"{case.turns:.1f} turns of the shaft are too few"
    return "its sampling rate is too low" * (case.coverage < _HEALTHY_COVERAGE)


def _labelled(case: Case, verdict: Verdict, probability: float) -> Verdict:
    if case.health and case.health.may_hide_faults:
        probability = min(probability, _PERHAPS_MORE)
    # Half a turn counts as undecided, so that a short recording cannot claim certainty.
    confidence = float(probability * case.match.shares[0] * case.turns / (case.turns + 0.5))
    verdict = replace(verdict, label=case.ranking[0], confidence=confidence)
    if len(case.ranking) == 1:
        return verdict
    second = min(float(probability * case.match.shares[1]), 1 - confidence)
    return replace(verdict, runner_up=case.ranking[1], runner_up_confidence=second)


def _nearest(case: Case, verdict: Verdict) -> Verdict:
    if len(case.ranking) == 1:
        return verdict
    confidence = float(case.match.known * case.match.shares[0])
    return replace(verdict, runner_up=case.ranking[0], runner_up_confidence=confidence)
