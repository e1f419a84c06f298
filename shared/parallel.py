"""Pure computation, spread over local cores or a Dask cluster."""

import os
from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

from shared.errors import PressboxError

Job = TypeVar("Job")
Result = TypeVar("Result")


def fan_out(
    work: Callable[[Job], Result], jobs: Iterable[Job], *, prefer: Literal["processes", "threads"] = "processes"
) -> list[Result]:
    """Do each job, and return the results in order.

    A job may run on another machine, or twice: it must carry its own seed, and write nothing.
    Prefer threads for short work that releases the GIL, since a process takes a second to start.
    """
    from joblib import Parallel, delayed, parallel_config

    calls = [delayed(work)(job) for job in jobs]
    address = os.environ.get("PRESSBOX_CLUSTER")
    if not address:
        workers = int(os.environ.get("PRESSBOX_WORKERS", -1)) if len(calls) > 1 else 1
        return Parallel(n_jobs=workers, prefer=prefer)(calls)
    try:
        from distributed import Client

        client = Client(address, timeout=10)
    except (ImportError, OSError) as error:
        raise PressboxError(
            f"Cannot use the Dask cluster at {address} (it needs the `cluster` extra): {error}"
        ) from error
    with client, parallel_config(backend="dask"):
        return Parallel(n_jobs=-1)(calls)
