"""The same jobs on a Dask cluster whose machines see the same paths."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event

from gaze_core.errors import BadInput

from ..exit_codes import OUR_FAULT
from . import stamp
from .jobs import Job, Result
from .process import run_job

FIRST_WORKER_S = 120


@contextmanager
def cluster(address: str) -> Iterator[Callable[[Job], Result]]:
    """A function that runs one job on some worker and waits for it.

    Dask moves the job if that worker dies.
    """
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise BadInput(
            "--scheduler needs Dask: use the pip command, installed with the extra [cluster]."
        ) from error

    def run(job: Job) -> Result:
        try:
            # Under the same key, a batch that is started again joins a job that is still running.
            return client.submit(_on_worker, job, key=f"level-{stamp.key(job)}").result()
        except KilledWorker:
            return Result(
                OUR_FAULT,
                "Several workers died while running it: look at their logs and their memory.",
            )
        except Exception as error:
            return Result(
                OUR_FAULT,
                f"The cluster could not run it ({error!r:.200}): check the workers' install.",
            )

    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BadInput(
            f"No Dask scheduler answers at {address}: start one, or check the address."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=FIRST_WORKER_S)
        except TimeoutError as error:
            raise BadInput(
                f"The scheduler at {address} has no workers: start some with 'dask worker'."
            ) from error
        yield run


def _on_worker(job: Job) -> Result:
    from distributed import get_worker

    return run_job(job, get_worker().state.nthreads, Event())
