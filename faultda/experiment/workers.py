"""Where trials run: in this process, or in local worker processes."""

import importlib
import os
import signal
import threading
import time
from collections.abc import Collection, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

from faultda.core.limits import MIB
from faultda.experiment.trial import Job, Outcome, run_job

_WORKER_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    # glibc then keeps a trial's freed arrays for the next, which would fault every page in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 * MIB),
    "MALLOC_TRIM_THRESHOLD_": str(256 * MIB),
}


def _one_thread() -> Any:
    """One BLAS thread a trial: no oversubscription, and the same bits for any number of jobs."""
    from threadpoolctl import threadpool_limits

    # Loaded first so that the limit reaches its libraries, and no trial's time includes it.
    importlib.import_module("faultda.methods")
    return threadpool_limits(1)


_settle_worker = cache(_one_thread)


def run_on_worker(job: Job) -> list[Outcome]:
    _settle_worker()
    return run_job(job)


def _start_local_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=leave_with_parent, daemon=True).start()
    _settle_worker()


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Processes started in here ignore Ctrl-C from their first moment, and leave it to this one."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


class Workers:
    """Runs jobs in this process. Subclasses run them elsewhere."""

    #: Jobs to keep submitted, so that no worker waits for its next one.
    capacity = 1

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._limited = False

    def submit(self, job: Job) -> "Future[list[Outcome]]":
        if not self._limited:
            self._resources.enter_context(_one_thread())
            self._limited = True
        future: Future[list[Outcome]] = Future()
        future.set_result(run_job(job))
        return future

    def wait(self, futures: Collection[Future[Any]], until: str) -> set[Future[Any]]:
        return wait(futures, return_when=until).done

    def lost(self, future: Future[Any]) -> bool:
        """Whether a finished job's worker died."""
        return future.cancelled() or future.exception() is not None

    def restart(self) -> None:
        """Recover after a job failed because its worker died."""

    def close(self) -> None:
        self._resources.close()


class LocalWorkers(Workers):
    def __init__(self, count: int) -> None:
        super().__init__()
        self._count, self.capacity = count, count + max(2, count // 4)
        self.restart()

    def restart(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self.close()
        self._pool = ProcessPoolExecutor(
            self._count,
            initializer=_start_local_worker,
            initargs=(os.getpid(),),
            env=_WORKER_ENVIRONMENT,
        )
        self._resources.callback(self._stop)
        # Started now, the workers load their libraries while the recordings are read.
        with _interrupts_ignored():
            self._pool.submit(int)

    def submit(self, job: Job) -> "Future[list[Outcome]]":
        return self._pool.submit(run_on_worker, job)

    def _stop(self) -> None:
        # The pool's own thread fails if it is shut down before it has queued what was submitted.
        with suppress(BrokenExecutor):
            last, deadline = self._pool.submit(int), time.monotonic() + 1
            while not (last.running() or last.done()) and time.monotonic() < deadline:
                time.sleep(0.005)
        self._pool.shutdown(kill_workers=True)


def open_workers(jobs: int | None, scheduler: str | None, pending: int) -> Workers:
    if scheduler:
        from faultda.experiment.cluster import ClusterWorkers

        return ClusterWorkers(scheduler)
    from joblib import cpu_count

    count = min(jobs or cpu_count(), pending)
    return LocalWorkers(count) if count > 1 else Workers()
