"""Many recordings: on every core, a few at a time, and forgotten once judged."""

import multiprocessing
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import partial
from itertools import chain

from threadpoolctl import threadpool_limits

from faultda.core.errors import InputError
from faultda.data.catalog import Recording
from faultda.diagnosis.examiner import Examiner, Finding
from faultda.diagnosis.together import adapted
from faultda.diagnosis.verdict import Verdict
from faultda.diagnosis.views import Views

#: Work is measured in bytes read, and each file counts for some more.
_BYTES_A_FILE, _BYTES_A_TASK, _WORTH_A_WORKER = 2**15, 3 * 2**20, 6 * 2**20
#: A forked worker needs no imports. Where forking is unsafe, loky's needs no guard in a script.
_START = "fork" if sys.platform == "linux" else "loky"
_examiner: Examiner  # of a worker


def verdicts_of(
    examiner: Examiner,
    recordings: Sequence[Recording],
    together: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> Iterator[Verdict]:
    """In the order of the recordings."""
    findings: Iterable[Finding] = _findings(examiner, recordings, together, jobs)
    if progress and len(recordings) > 1 and sys.stderr.isatty():
        from tqdm import tqdm

        findings = tqdm(findings, "Diagnosing", len(recordings), leave=False, unit="file")
    # The matrices are small: more threads gain nothing, and on a busy machine lose much.
    with threadpool_limits(1):
        if together:
            findings = adapted([_rejoined(finding, examiner) for finding in findings])
        yield from map(examiner.concluded, findings)


def _findings(
    examiner: Examiner, recordings: Sequence[Recording], keep_case: bool, jobs: int | None
) -> Iterator[Finding]:
    sizes = [recording.size() + _BYTES_A_FILE for recording in recordings]
    tasks = list(_tasks(recordings, sizes))
    workers = min(len(tasks), sum(sizes) // _WORTH_A_WORKER)
    if workers > 1:
        from joblib import cpu_count

        workers = min(workers, jobs or cpu_count())
    if workers < 2:
        yield from chain.from_iterable(_examined(examiner, task, keep_case) for task in tasks)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(_START), _start, (examiner,))
    try:
        yield from chain.from_iterable(pool.map(partial(_work, keep_case=keep_case), tasks))
    except BrokenProcessPool:
        raise InputError("a worker died, perhaps out of memory. Try --jobs 1.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _tasks(recordings: Sequence[Recording], sizes: Sequence[int]) -> Iterator[list[Recording]]:
    """Runs of small recordings, and each large one by itself."""
    task: list[Recording] = []
    held = 0
    for recording, size in zip(recordings, sizes, strict=True):
        if task and held + size > _BYTES_A_TASK:
            yield task
            task, held = [], 0
        task.append(recording)
        held += size
    yield task


def _start(examiner: Examiner) -> None:
    global _examiner
    _examiner = examiner
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)


def _work(task: Sequence[Recording], keep_case: bool) -> list[Finding]:
    return _examined(_examiner, task, keep_case)


def _examined(examiner: Examiner, task: Sequence[Recording], keep_case: bool) -> list[Finding]:
    return [_light(finding, keep_case) for finding in examiner.findings(task)]


def _light(finding: Finding, keep_case: bool) -> Finding:
    """Of a case only the profile is kept, and not its views or the model."""
    if keep_case and (case := finding.case):
        bare = Views(case.new.profile, case.new.grid)
        return replace(finding, case=replace(case, new=bare, references=None))  # type: ignore[arg-type]
    return replace(finding, case=None)


def _rejoined(finding: Finding, examiner: Examiner) -> Finding:
    if finding.case is None or examiner.model is None:
        return finding
    references = examiner.model.references_for(finding.case.new.grid)
    return replace(finding, case=replace(finding.case, references=references))
