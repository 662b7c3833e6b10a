"""Map work over batches: in this process, on this machine's cores, or on a Dask cluster."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from functools import cache
from signal import SIG_IGN, SIGINT, signal
from typing import TypeVar

from hilum.errors import HilumError, InputError, need_extra, reason_of

Batch = TypeVar("Batch")
Result = TypeVar("Result")

REPORTS_WORTH_PROCESSES = 4_000  # below which starting them takes longer than they save
_MOST_PROCESSES = 16
_MOST_IN_FLIGHT = 256
_ORPHANED_SECONDS = 30  # after which a worker with no work ends, as it must if this process was killed
_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "RAYON_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": str(2**31),  # or it takes the warm caches for a leak, and starts anew
}


@cache
def usable_cores() -> int:
    """Those that this process may use, which a container or a scheduler can make far fewer than the machine has."""
    import loky

    return int(loky.cpu_count())


@contextmanager
def executor_for(report_count: int, cluster: str | None = None) -> Iterator[Executor | None]:
    """None stands for this process."""
    if cluster:
        with _on_cluster(cluster) as executor:
            yield executor
        return
    if report_count < REPORTS_WORTH_PROCESSES:
        yield None
        return
    import loky  # whose workers, unlike the standard library's, need no guard in the user's script

    processes = min(usable_cores(), _MOST_PROCESSES, 2 * report_count // REPORTS_WORTH_PROCESSES)
    if processes < 2:
        yield None
        return
    # Ctrl-C is this process's to answer.
    pool = loky.ProcessPoolExecutor(
        processes, timeout=_ORPHANED_SECONDS, env=_WORKER_ENVIRONMENT, initializer=signal, initargs=(SIGINT, SIG_IGN)
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _on_cluster(address: str) -> Iterator[Executor]:
    need_extra("cluster", "--cluster", "distributed")
    from distributed import Client, KilledWorker

    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({reason_of(error)}). Start one, or check the address."
        ) from error
    with client:
        if not client.nthreads():  # type: ignore[no-untyped-call]
            raise InputError(f"The cluster at {address} has no workers. Start some with `dask worker {address}`.")
        try:
            yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
        except (KilledWorker, ImportError, CancelledError) as error:
            raise HilumError(
                f"The cluster could not finish ({type(error).__name__}). Check that it is up, and that each worker "
                "has this version of hilum and 2 GB of memory. Then repeat the command."
            ) from error


def map_batches(
    work: Callable[[Batch], Result], batches: Sequence[Batch], executor: Executor | None
) -> Iterator[Result]:
    """The results, in order."""
    if executor is None:
        for batch in batches:
            yield _without_collecting(work, batch)
        return
    running: deque[Future[Result]] = deque()
    try:
        for batch in batches:
            running.append(executor.submit(_in_worker, work, batch))
            while len(running) > _MOST_IN_FLIGHT or (running and running[0].done()):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenExecutor as error:
        raise HilumError("A worker process was ended, perhaps for lack of memory. Repeat the command.") from error


def _in_worker(work: Callable[[Batch], Result], batch: Batch) -> Result:
    result = _without_collecting(work, batch)
    gc.collect(0)
    gc.freeze()  # what is left is the caches, which the pool would otherwise search after every batch
    return result


def _without_collecting(work: Callable[[Batch], Result], batch: Batch) -> Result:
    """Reading makes millions of small objects and few cycles, so looking for those would take much of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        return work(batch)
    finally:
        if was_enabled:
            gc.enable()
