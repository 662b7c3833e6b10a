"""Results do not depend on batches, order, neighbours, processes or machines, and labelling keeps no memory."""

import os
import platform
import signal
import subprocess
import sys
import threading
import time

import pandas as pd
import pytest
from conftest import EXAMPLES

import hilum
from hilum.errors import InputError
from hilum.workspace import pending_batches

REPORTS = pd.read_csv(EXAMPLES)
MOST_GROWTH_MB = 30  # less than one call keeps until its graph is closed

# Memory rises and falls as graphs are closed and made anew, so this compares the peaks of two long runs of calls.
PRINT_GROWTH_MB = """
import ctypes
import psutil
import hilum

def peak_mb(calls):
    sizes = []
    for number in range(calls):
        hilum.label(f"A {number + 1} mm nodule. No left effusion.", extractor="lexicon")
        ctypes.CDLL(None).malloc_trim(0)  # or freed memory that glibc holds on to would count
        sizes.append(psutil.Process().memory_info().rss)
    return max(sizes) / 2**20

while_warming_up = peak_mb(24)
print(peak_mb(36) - while_warming_up)
"""


@pytest.fixture(scope="module")
def expected_labels():
    return hilum.label(REPORTS, labels="wu2020")


@pytest.fixture(scope="module")
def expected_evidence():
    _, evidence = hilum.label(REPORTS, labels="wu2020", evidence=True)
    return evidence


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("hilum.labeling.labeler.REPORTS_A_BATCH", 23)


def by_report(evidence):
    return evidence.sort_values("report_id", kind="stable", ignore_index=True)


@pytest.mark.slow
def test_batches_order_and_processes_change_nothing(expected_labels, expected_evidence, small_batches, monkeypatch):
    monkeypatch.setattr("hilum.parallel.REPORTS_WORTH_PROCESSES", 100)
    labels, evidence = hilum.label(REPORTS[::-1], labels="wu2020", evidence=True)
    assert labels[::-1].equals(expected_labels)
    assert by_report(evidence).equals(by_report(expected_evidence))


@pytest.mark.slow
def test_an_add_resumes_without_redoing_finished_batches(expected_labels, small_batches, tmp_path, monkeypatch):
    extract_batch = pending_batches._extract_batch
    batch_sizes = []

    def extract_and_count(labeler, reports, **options):
        batch_sizes.append(len(reports))
        return extract_batch(labeler, reports, **options)

    def interrupt_midway(share):
        if share > 0.4:
            raise KeyboardInterrupt

    monkeypatch.setattr(pending_batches, "_extract_batch", extract_and_count)
    workspace = hilum.Workspace.init(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        workspace.add(REPORTS, on_progress=interrupt_midway)
    assert workspace.reports().empty
    assert 100 < sum(batch_sizes) < len(REPORTS)

    hilum.Workspace(tmp_path).add(REPORTS)
    assert sum(batch_sizes) == len(REPORTS)
    assert list(workspace.storage.folder.unfinished.iterdir()) == []
    assert workspace.labels("wu2020").equals(expected_labels)


@pytest.mark.slow
@pytest.mark.longest
def test_a_dask_worker_is_killed_midway(expected_labels, small_batches, tmp_path, server):
    from distributed import Client, LocalCluster

    workspace = hilum.Workspace.init(tmp_path, graph=server.url)
    cluster = LocalCluster(host="127.0.0.1", dashboard_address=None, n_workers=2, threads_per_worker=1)
    with cluster, Client(cluster, set_as_default=False) as client:
        address, process_id = next(iter(client.run(os.getpid).items()))
        was_busy = threading.Event()

        def kill_after_the_first_batch():
            while not any(workspace.storage.folder.unfinished.glob("[!.]*")):
                time.sleep(0.01)
            if client.processing()[address]:
                was_busy.set()
            os.kill(process_id, signal.SIGKILL)

        threading.Thread(target=kill_after_the_first_batch, daemon=True).start()
        workspace.add(REPORTS, cluster=cluster.scheduler_address)
    assert was_busy.is_set()
    assert workspace.labels("wu2020").equals(expected_labels)


@pytest.mark.slow
def test_a_cluster_that_is_not_there():
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        hilum.label(["Mass."], cluster="nonsense://127.0.0.1:1")


@pytest.mark.slow
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="this test needs malloc_trim")
@pytest.mark.longest
def test_labeling_in_a_loop_does_not_grow():
    """In a new process, since memory that other tests have freed would hide the growth."""
    growth_mb = float(subprocess.check_output([sys.executable, "-c", PRINT_GROWTH_MB], text=True))
    assert growth_mb < MOST_GROWTH_MB
