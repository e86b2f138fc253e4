"""A Dask cluster as an executor. Its scheduler gives a lost worker's cells to another."""

from collections.abc import Iterator
from concurrent import futures
from contextlib import contextmanager
from importlib.metadata import PackageNotFoundError, version

from rarevec.errors import RareVecError
from rarevec.experiments.keys import RELEASE
from rarevec.monitor import Monitor

_SECONDS_TO_CONNECT = 10
_KEPT = "Finished cells are stored, so run the experiment again."


@contextmanager
def cluster_executor(address: str, monitor: Monitor) -> Iterator[futures.Executor]:
    monitor.report("Connecting to the cluster")
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise RareVecError(
            "A cluster needs Dask. Install it with: pip install 'rarevec[cluster]'"
        ) from error
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RareVecError(
            f"No Dask scheduler answers at “{address}” ({error}). Give the address that "
            "“dask scheduler” printed, such as tcp://10.0.0.5:8786."
        ) from error
    with client:
        # Results are stored under this release, so no other may compute them.
        try:
            workers = client.run(version, "rarevec")
            releases = {client.run_on_scheduler(version, "rarevec"), *workers.values()}
        except PackageNotFoundError:
            releases = set()
        if releases != {RELEASE}:
            raise RareVecError(f"Install RareVec {RELEASE} on the scheduler and on every worker.")
        if not workers:
            monitor.warn(
                f"The cluster has no workers yet. Start some with “dask worker {address}”."
            )
        try:
            yield client.get_executor(pure=False)
        except KilledWorker as error:
            raise RareVecError(
                "One cell ended several workers in turn, which most often means too little memory. "
                f"Give each worker more memory or fewer threads. {_KEPT}"
            ) from error
        except (futures.CancelledError, FutureCancelledError) as error:
            raise RareVecError(f"The scheduler at {address} has gone away. {_KEPT}") from error
