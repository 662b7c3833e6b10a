"""Time whole processes, and calls in this one."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

HILUM = Path(sys.executable).with_name("hilum")

# Memory is sampled less often in a long run, since sampling takes time from it.
_LONG_RUN_SECONDS = 10
_SAMPLE_SECONDS = 0.03
_LONG_RUN_SAMPLE_SECONDS = 0.2
_MEGABYTE = 2**20

Result = TypeVar("Result")


def timed(name: str, *command: object, peer: float | None = None) -> float:
    """Run a command, print its time and peak memory, and return its seconds. `peer` is the seconds of another."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, stderr=errors)
        peak_bytes = _peak_memory_until_exit(process)
        seconds = time.perf_counter() - start
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
    ratio = f", {peer / seconds:.2f} times the peer's speed" if peer else ""
    print(f"{name}: {seconds:.2f} s, {peak_bytes / _MEGABYTE:.0f} MB{ratio}", flush=True)
    return seconds


def timed_call(name: str, work: Callable[[], Result], repeats: int = 1) -> Result:
    """Print the mean time of a call, and return what the last one returned."""
    start = time.perf_counter()
    for _ in range(repeats):
        result = work()
    seconds = (time.perf_counter() - start) / repeats
    print(f"{name}: {seconds:.3f} s", flush=True)
    return result


def _peak_memory_until_exit(process: psutil.Popen) -> int:
    """The peak of the sum over the process and its workers, in bytes."""
    start = time.perf_counter()
    peak = 0
    while process.poll() is None:
        is_long_run = time.perf_counter() - start > _LONG_RUN_SECONDS
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            psutil.wait_procs([process], timeout=_LONG_RUN_SAMPLE_SECONDS if is_long_run else _SAMPLE_SECONDS)
    return peak
