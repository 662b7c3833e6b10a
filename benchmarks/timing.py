"""Time whole processes, and make large corpora that do not flatter."""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

from hilum.extraction import split_sentences

HILUM = Path(sys.executable).with_name("hilum")


def timed(name: str, *command: object, peer: float | None = None) -> float:
    """Memory is the peak of the sum over the process and its workers."""
    start, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as errors:
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
                peak = max(peak, sum(own.memory_info().rss for own in (process, *process.children(recursive=True))))
                psutil.wait_procs([process], timeout=0.2 if time.perf_counter() - start > 10 else 0.03)
        seconds = time.perf_counter() - start
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
    ratio = f", {peer / seconds:.2f} times the peer's speed" if peer else ""
    print(f"{name}: {seconds:.2f} s, {peak / 2**20:.0f} MB{ratio}", flush=True)
    return seconds


def timed_call(name: str, work: Callable[[], object], repeats: int = 1) -> None:
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    print(f"{name}: {(time.perf_counter() - start) / repeats:.3f} s", flush=True)


def large_corpus(reports: pd.DataFrame, size: int) -> pd.DataFrame:
    """Real reports again and again, with a date or a number in over half of their sentences."""
    rng = random.Random(size)
    texts = (reports["findings"] + " " + reports["impression"]).tolist()
    split = [[text[start:end].rstrip(".") for start, end in split_sentences(text)] for text in texts]
    dates = pd.date_range("1950", "2025").strftime(" on %d %B %Y.").tolist()
    endings = dates + [f" (film {number})." for number in range(len(dates))]
    drawn = [
        [own + (rng.choice(endings) if rng.random() < 0.53 else ".") for own in rng.choice(split)] for _ in range(size)
    ]
    sentences = [sentence for report in drawn for sentence in report]
    print(f"{size:,} reports: {len(set(sentences)) / len(sentences):.0%} of their sentences are distinct", flush=True)
    patients = [f"p{rng.randrange(size // 3 + 1)}" for _ in drawn]
    return pd.DataFrame(
        {"report_id": range(size), "patient_id": patients, "findings": map(" ".join, drawn), "impression": ""}
    )
