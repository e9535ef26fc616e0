"""Where trials run: in this process, in local worker processes, or on a Dask cluster."""

import importlib
import logging
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any

from faultda.core.errors import InputError
from faultda.experiment.trial import Job, Outcome, run_job

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_CONNECT_SECONDS = 10
_WORKER_WAIT_SECONDS = 60


def _one_thread() -> Any:
    """One BLAS thread a trial: no oversubscription, and the same bits for any number of jobs."""
    from threadpoolctl import threadpool_limits

    # Loaded first so that the limit reaches its libraries, and no trial's time includes it.
    importlib.import_module("sklearn.linear_model")
    return threadpool_limits(1)


_settle_worker = cache(_one_thread)


def _run_on_worker(job: Job) -> list[Outcome]:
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
            env=dict.fromkeys(_THREAD_VARIABLES, "1"),
        )
        self._resources.callback(self._stop)
        # Started now, the workers load their libraries while the recordings are read.
        with _interrupts_ignored():
            self._pool.submit(int)

    def submit(self, job: Job) -> "Future[list[Outcome]]":
        return self._pool.submit(_run_on_worker, job)

    def _stop(self) -> None:
        # The pool's own thread fails if it is shut down before it has queued what was submitted.
        with suppress(BrokenExecutor):
            last, deadline = self._pool.submit(int), time.monotonic() + 1
            while not (last.running() or last.done()) and time.monotonic() < deadline:
                time.sleep(0.005)
        self._pool.shutdown(kill_workers=True)


class ClusterWorkers(Workers):
    """Each job carries its windows, so workers need neither the recordings nor a shared disk."""

    def __init__(self, address: str) -> None:
        super().__init__()
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                '--scheduler needs Dask: run pip install ".[cluster]" in the faultda folder.'
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._resources.callback(self._client.close)
        self._address, self._executor = address, self._client.get_executor(pure=False)
        self.restart()

    def restart(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
            self.capacity = 2 * sum(self._client.nthreads().values())
        except Exception as error:
            self.close()
            raise InputError(
                f"the Dask scheduler at {self._address} is gone or has no workers ({error!r})."
            ) from None

    def submit(self, job: Job) -> "Future[list[Outcome]]":
        return self._executor.submit(_run_on_worker, job)


def open_workers(jobs: int | None, scheduler: str | None, pending: int) -> Workers:
    if scheduler:
        return ClusterWorkers(scheduler)
    from joblib import cpu_count

    count = min(jobs or cpu_count(), pending)
    return LocalWorkers(count) if count > 1 else Workers()
