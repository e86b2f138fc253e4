"""Connecting to a Dask cluster. Its scheduler gives a lost worker's tasks to another."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from rarevec.errors import RareVecError
from rarevec.monitor import Monitor, warn_of_this_run

if TYPE_CHECKING:
    from distributed import Client

_SECONDS_TO_CONNECT = 10


class ClusterLostError(RareVecError):
    """The cluster failed in the middle of the work. What it had finished is sound."""


@cache
def release() -> str:
    from importlib.metadata import version

    return version("rarevec")


@contextmanager
def connect(address: str, remedy: str, monitor: Monitor) -> Iterator["Client"]:
    """`remedy` tells the user how to go on if the cluster fails."""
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
        _require_same_release(client)
        if not client.nthreads():
            warn_of_this_run(
                monitor, f"The cluster has no workers yet. Start some with “dask worker {address}”."
            )
        try:
            yield client
        except KilledWorker as error:
            raise ClusterLostError(
                "One task ended several workers in turn, which most often means too little memory. "
                f"Give each worker more memory or fewer threads. {remedy}"
            ) from error
        except (CancelledError, FutureCancelledError) as error:
            raise ClusterLostError(f"The scheduler at {address} has gone away. {remedy}") from error


def _require_same_release(client: "Client") -> None:
    """Results are stored as this release's, so no other may compute them."""
    from importlib.metadata import PackageNotFoundError, version

    try:
        workers = client.run(version, "rarevec")
        releases = {client.run_on_scheduler(version, "rarevec"), *workers.values()}
    except PackageNotFoundError:
        releases = set()
    if releases != {release()}:
        raise RareVecError(f"Install RareVec {release()} on the scheduler and on every worker.")
