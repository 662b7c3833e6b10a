"""Results do not depend on batches, order, neighbours, processes or machines."""

import os
import signal
import threading
import time

import pandas as pd
import psutil
import pytest
from conftest import EXAMPLES

import hilum
from hilum import parallel
from hilum.errors import InputError
from hilum.labeling import labeller
from hilum.workspace import unfinished

REPORTS = pd.read_csv(EXAMPLES)


@pytest.fixture(scope="module")
def expected():
    return hilum.label(REPORTS, labels="wu2020", evidence=True)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(labeller, "REPORTS_A_BATCH", 23)


def test_batches_order_and_processes_change_nothing(expected, small_batches, monkeypatch):
    monkeypatch.setattr(parallel, "REPORTS_WORTH_PROCESSES", 100)
    labels, evidence = hilum.label(REPORTS[::-1], labels="wu2020", evidence=True)
    assert labels[::-1].equals(expected[0])
    assert evidence.sort_values("report_id", kind="stable", ignore_index=True).equals(
        expected[1].sort_values("report_id", kind="stable", ignore_index=True)
    )


def test_an_add_resumes_without_redoing_finished_batches(expected, small_batches, tmp_path, monkeypatch):
    def die(share):
        if share > 0.4:
            raise KeyboardInterrupt

    workspace, read, sizes = hilum.Workspace.init(tmp_path), unfinished._read, []
    monkeypatch.setattr(unfinished, "_read", lambda *arguments: sizes.append(len(arguments[-1])) or read(*arguments))
    with pytest.raises(KeyboardInterrupt):
        workspace.add(REPORTS, on_progress=die)
    assert workspace.reports().empty and 100 < sum(sizes) < 300
    hilum.Workspace(tmp_path).add(REPORTS)
    assert sum(sizes) == 300 and not any(workspace.folder.unfinished.iterdir())
    assert workspace.labels("wu2020").equals(expected[0])


def test_a_dask_worker_is_killed_midway(expected, small_batches, tmp_path, server):
    from distributed import Client, LocalCluster

    workspace = hilum.Workspace.init(tmp_path, graph=server.url)
    options = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2, "threads_per_worker": 1}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        (address, victim), *_ = client.run(os.getpid).items()
        was_busy = []

        def kill_when_busy():
            while not any(workspace.folder.unfinished.glob("[!.]*")):
                time.sleep(0.01)
            was_busy.append(bool(client.processing()[address]))
            os.kill(victim, signal.SIGKILL)

        threading.Thread(target=kill_when_busy, daemon=True).start()
        workspace.add(REPORTS, cluster=cluster.scheduler_address)
    assert was_busy == [True]
    assert workspace.labels("wu2020").equals(expected[0])


def test_a_cluster_that_is_not_there():
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        hilum.label(["Mass."], cluster="nonsense://127.0.0.1:1")


def test_labelling_in_a_loop_does_not_grow():
    def megabytes_after(calls):
        for text in REPORTS["text"][:calls]:
            hilum.label(text, extractor="lexicon")
        return psutil.Process().memory_info().rss / 2**20

    before = megabytes_after(24)
    assert megabytes_after(60) - before < 700
