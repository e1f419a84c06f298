"""Sports side by side, in processes of their own."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import NoReturn, TypeVar

from shared.errors import PressboxError
from shared.sport import Sport

Result = TypeVar("Result")


def side_by_side(work: Callable[[Sport], Result], sports: Sequence[Sport]) -> dict[str, Result | Exception]:
    """Each sport's result, or the error that stopped it. They are begun in the order given."""
    if len(sports) == 1:
        try:
            return {sports[0].name: work(sports[0])}
        except KeyboardInterrupt:  # Dagster takes the signal for as long as it runs
            leave_quietly()

    waiting = iter(sports)
    results: dict[str, Result | Exception] = {}

    def serve(_: int) -> None:
        """One process takes sport after sport, since its imports cost as much as a day's work."""
        with ProcessPoolExecutor(1, get_context("spawn"), _start_worker) as process:
            for sport in waiting:
                try:
                    results[sport.name] = process.submit(_work_and_leave, work, sport).result()
                except (PressboxError, OSError, BrokenExecutor) as error:
                    results[sport.name] = error
                    if isinstance(error, BrokenExecutor):
                        return serve(_)

    workers = min(int(os.environ.get("PRESSBOX_WORKERS", 0)) or os.cpu_count() or 1, len(sports))
    with ThreadPoolExecutor(workers) as threads:
        list(threads.map(serve, range(workers)))
    return results


def spare_the_collector() -> None:
    """Imports make millions of lasting objects, which Python would search for garbage again and again, and at exit."""
    gc.set_threshold(200_000, 20)
    atexit.register(gc.freeze)


def leave_quietly(*_: object) -> NoReturn:
    """On Ctrl-C. Every write is atomic, so there is nothing to tidy, and the next run carries on."""
    import psutil

    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()
    os.write(2, b"\nInterrupted. What was published is whole.\n")
    os._exit(130)


def _work_and_leave(work: Callable[[Sport], Result], sport: Sport) -> Result:
    try:
        return work(sport)
    finally:
        if loky := sys.modules.get("joblib.externals.loky"):
            loky.get_reusable_executor().shutdown()  # or this process would wait five minutes for its idle workers


def _start_worker() -> None:
    """It ends with its parent, or a killed command would leave workers behind, holding their sports' locks."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    spare_the_collector()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    Thread(target=wait, daemon=True).start()
