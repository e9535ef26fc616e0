"""Trials on a Dask cluster."""

import logging
from collections.abc import Collection
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from typing import Any

from faultda.core.errors import InputError
from faultda.core.extras import missing_extra
from faultda.experiment.trial import Job, Outcome
from faultda.experiment.workers import Workers, run_on_worker

WORKER_WAIT_SECONDS = 60
_CONNECT_SECONDS = 10
_POLL_SECONDS = 2


class ClusterWorkers(Workers):
    """Each job carries its windows, so workers need neither the recordings nor a shared disk."""

    def __init__(self, address: str) -> None:
        super().__init__()
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("--scheduler", "cluster") from None
        # Dask's event loop logs a traceback for each job that is still queued when it closes.
        for logger in ("distributed", "tornado.application"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
        self._resources.callback(self._client.close)
        self._address, self._executor = address, self._client.get_executor(pure=False)
        self.restart()

    def restart(self) -> None:
        """Wait a while for a worker to join, if there is none."""
        try:
            self._client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
            self.capacity = 2 * max(sum(self._client.nthreads().values()), 1)
        except Exception as error:
            self.close()
            raise InputError(
                f"the Dask scheduler at {self._address} is gone or has no workers ({error!r}). "
                "Finished trials are stored, and a new run goes on from them."
            ) from None

    def submit(self, job: Job) -> "Future[list[Outcome]]":
        return self._executor.submit(run_on_worker, job)

    def wait(self, futures: Collection[Future[Any]], until: str) -> set[Future[Any]]:
        # Dask itself would keep a job queued for ever.
        while True:
            done, waiting = wait(futures, _POLL_SECONDS, until)
            if not waiting or (done and until == FIRST_COMPLETED):
                return done
            self.restart()

    def lost(self, future: Future[Any]) -> bool:
        from distributed import KilledWorker

        error = None if future.cancelled() else future.exception()
        if error is None or isinstance(
            error, KilledWorker | CancelledError | MemoryError | OSError
        ):
            return super().lost(future)
        raise InputError(
            f"the Dask cluster at {self._address} cannot run a trial. Its scheduler and "
            f"workers all need this version of faultda. It said: {error.__cause__ or error!r}"
        )
