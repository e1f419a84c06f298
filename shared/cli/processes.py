"""One process for each sport."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import TypeVar

from shared.errors import PressboxError
from shared.sport import Sport

Result = TypeVar("Result")


def side_by_side(work: Callable[[Sport], Result], sports: Sequence[Sport]) -> list[Result | Exception]:
    """Each sport's result, or the error that stopped it."""
    if len(sports) == 1:
        return [work(sports[0])]

    def apart(sport: Sport) -> Result | Exception:
        try:
            with ProcessPoolExecutor(1, get_context("spawn"), _end_with_parent) as process:
                return process.submit(_work_and_leave, work, sport).result()
        except (PressboxError, OSError, BrokenExecutor) as error:
            return error

    workers = int(os.environ.get("PRESSBOX_WORKERS", 0)) or os.cpu_count()
    with ThreadPoolExecutor(workers) as threads:
        return list(threads.map(apart, sports))


def _work_and_leave(work: Callable[[Sport], Result], sport: Sport) -> Result:
    from joblib.externals.loky import get_reusable_executor

    try:
        return work(sport)
    finally:
        get_reusable_executor().shutdown()  # or this process would wait five minutes for its idle workers


def _end_with_parent() -> None:
    """Or a killed command would leave workers behind, holding their sports' locks."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()
