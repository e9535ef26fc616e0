"""Many recordings: on every core, each read and forgotten in its turn."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from threadpoolctl import threadpool_limits

from faultda.data.catalog import Recording
from faultda.diagnosis.examiner import Examiner, Finding
from faultda.diagnosis.together import adapted
from faultda.diagnosis.verdict import Verdict

#: Starting workers costs about as much as judging this many bytes; a file counts for some too.
_WORTH_A_WORKER, _BYTES_A_FILE = 12 * 2**20, 2**15
_BYTES_A_TASK = 4 * 2**20


def verdicts_of(
    examiner: Examiner,
    recordings: Sequence[Recording],
    together: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> Iterator[Verdict]:
    """In the order of the recordings."""
    findings = _findings(examiner, recordings, together, jobs)
    if progress and len(recordings) > 1 and sys.stderr.isatty():
        from tqdm import tqdm

        findings = tqdm(findings, "Diagnosing", len(recordings), leave=False, unit="file")
    if together and examiner.model:
        findings = adapted([_rejoined(finding, examiner) for finding in findings])
    return map(examiner.concluded, findings)


def _findings(
    examiner: Examiner, recordings: Sequence[Recording], keep_cases: bool, jobs: int | None
) -> Iterable[Finding]:
    work = sum(recording.size() + _BYTES_A_FILE for recording in recordings)
    step = max(1, len(recordings) * _BYTES_A_TASK // work)
    tasks = [recordings[start : start + step] for start in range(0, len(recordings), step)]
    most = min(jobs or len(tasks), len(tasks), work // _WORTH_A_WORKER)
    if most < 2:
        done = (_examine(examiner, task, keep_cases) for task in tasks)
    else:
        from joblib import Parallel, cpu_count, delayed

        workers = Parallel(min(most, jobs or cpu_count()), return_as="generator", max_nbytes=None)
        done = workers(delayed(_examine)(examiner, task, keep_cases) for task in tasks)
    return (finding for task in done for finding in task)


def _examine(
    examiner: Examiner, recordings: Sequence[Recording], keep_cases: bool
) -> list[Finding]:
    # The matrices are small: more threads gain nothing, and on a busy machine lose much.
    with threadpool_limits(1):
        findings = map(examiner.finding, recordings)
        return [found if keep_cases else replace(found, case=None) for found in findings]


def _rejoined(finding: Finding, examiner: Examiner) -> Finding:
    """With the model's own references, in place of a worker's copy of them."""
    if finding.case is None or examiner.model is None:
        return finding
    references = examiner.model.references_for(finding.case.grid)
    return replace(finding, case=replace(finding.case, references=references))
