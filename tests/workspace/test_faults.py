"""Kills, races, wrong passwords and other people's databases lose nothing, and never give a wrong count."""

import subprocess
import sys

import pandas as pd
import pytest
from conftest import HILUM
from neo4j_server import PASSWORD

import hilum
from hilum.errors import HilumError, InputError, StoreError
from hilum.kg.server import Neo4jGraph

COUNT = """
MATCH (:Subject)-[:HAS_REPORT]->(:Report)-[:STATES]->(:Finding)-[:INSTANCE_OF]->(:Disorder {id: 'cardiomegaly'})
RETURN count(*) AS n
"""
# Runs `add` again and again, dying one step later each time, and prints the count that each death leaves.
KILLED_AT_EVERY_STEP = """
import os, subprocess, sys
import hilum, hilum.kg.server, hilum.workspace
from hilum.extraction import split_sentences

split_sentences("Warm up. Once.")
for fatal in range(1, 200):
    if not (child := os.fork()):
        steps = iter(range(1, 10**6))
        def step():
            if next(steps) == fatal:
                os.kill(os.getpid(), 9)
        sys.addaudithook(lambda event, _: step() if event == "os.rename" else None)
        write = hilum.kg.server.Neo4jGraph._write
        hilum.kg.server.Neo4jGraph._write = lambda *a, **k: step() or write(*a, **k)
        hilum.Workspace(sys.argv[1]).add(hilum.workspace.workspace.Path(sys.argv[2]), replace=True)
        os._exit(0)
    print(os.waitpid(child, 0)[1], flush=True)
    input()
"""


def reports(first, stop, text="Cardiomegaly."):
    return pd.DataFrame({"id": range(first, stop), "mrn": range(first, stop), "text": text})


def count(workspace):
    return workspace.query(COUNT)["n"].item()


@pytest.fixture
def workspace(tmp_path, graph):
    workspace = hilum.Workspace.init(tmp_path / "site", graph=graph, extractor="lexicon")
    workspace.add(reports(0, 5))
    return workspace


def test_an_add_that_is_killed_at_any_step_is_whole_or_nothing(workspace, tmp_path):
    counts = []
    command = [sys.executable, "-c", KILLED_AT_EVERY_STEP, workspace.folder.path, tmp_path / "more.csv"]

    def prepare():  # one report is replaced and two are new
        have = len(workspace.reports())
        reports(have - 1, have + 2, f"Cardiomegaly, film {len(counts)}.").to_csv(tmp_path / "more.csv", index=False)
        return have

    before = prepare()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as adder:
        while (status := adder.stdout.readline().strip()) == "9":
            counts.append(count(workspace) - before)
            assert count(workspace) == len(workspace.reports())
            before = prepare()
            print(file=adder.stdin, flush=True)
        adder.kill()
    assert status == "0"
    assert set(counts) == {0, 2}
    assert counts == sorted(counts)
    assert count(workspace) == before + 2


def test_two_adds_at_once_with_queries_between(workspace, tmp_path):
    for name, table in {"a.csv": reports(5, 1005), "b.csv": reports(505, 2005)}.items():
        table.to_csv(tmp_path / name, index=False)
    adders = [
        subprocess.Popen([HILUM, "add", tmp_path / name, "-w", workspace.folder.path]) for name in ("a.csv", "b.csv")
    ]
    seen = set()
    while any(adder.poll() is None for adder in adders):
        seen.add(count(workspace))
    assert [adder.returncode for adder in adders] == [0, 0]
    assert seen <= {5, 1005, 1505, 2005}
    assert count(workspace) == 2005


def test_a_server_that_stops_in_mid_load(tmp_path, server, monkeypatch):
    workspace = hilum.Workspace.init(tmp_path, graph=server.url, extractor="lexicon")
    write = Neo4jGraph._write

    def stop_before_the_edges(self, session, cypher, **parameters):
        if "STATES" in cypher:
            server.stop()
        return write(self, session, cypher, **parameters)

    try:
        with monkeypatch.context() as patch:
            patch.setattr(Neo4jGraph, "_write", stop_before_the_edges)
            with pytest.raises(StoreError, match="reports are safe"):
                workspace.add(reports(0, 5))
        with pytest.raises(StoreError, match="does not answer"):
            count(workspace)
    finally:
        server.stop()
        server.start()
    assert count(workspace) == 5


def test_a_wrong_password_changes_nothing_and_no_password_is_kept(tmp_path, server, monkeypatch):
    workspace = hilum.Workspace.init(tmp_path, graph=server.url, extractor="lexicon")
    workspace.add(reports(0, 5))
    with monkeypatch.context() as patch:
        patch.setenv("NEO4J_PASSWORD", "not-the-password")
        with pytest.raises(StoreError, match="refused the login") as error:
            workspace.add(reports(5, 9))
    assert "not-the-password" not in str(error.value)
    assert count(workspace) == 5
    assert not any(PASSWORD.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


def test_a_password_in_the_address_is_refused_and_not_repeated(tmp_path):
    with pytest.raises(InputError, match="NEO4J_PASSWORD") as error:
        hilum.Workspace.init(tmp_path / "site", graph="neo4j://me:hunter2@127.0.0.1")
    assert "hunter2" not in str(error.value)
    assert not (tmp_path / "site").exists()


def test_a_database_that_holds_anything_else_is_never_written(tmp_path, server):
    server.run("CREATE (:Report {id: 'theirs'})")
    with pytest.raises(StoreError, match="not hilum's"):
        hilum.Workspace.init(tmp_path / "one", graph=server.url)
    assert server.run("MATCH (n) RETURN n.id AS id") == [{"id": "theirs"}]

    server.empty()
    workspace = hilum.Workspace.init(tmp_path / "one", graph=server.url, extractor="lexicon")
    with pytest.raises(StoreError, match="another hilum workspace"):
        hilum.Workspace.init(tmp_path / "two", graph=server.url)

    server.run("CREATE (:Report {id: 'theirs'})")
    for use in (lambda: workspace.add(reports(0, 5)), lambda: count(workspace)):
        with pytest.raises(HilumError, match="something other than hilum"):
            use()
    assert workspace.move("embedded")
    assert server.run("MATCH (r:Report) RETURN r.id AS id") == [{"id": "theirs"}]


def test_a_workspace_moves_between_stores_and_leaves_nothing_behind(tmp_path, server):
    workspace = hilum.Workspace.init(tmp_path, extractor="lexicon")
    workspace.add(reports(0, 5))
    workspace.move(server.url)
    assert server.run(COUNT) == [{"n": 5}]
    workspace.move(server.url.replace("neo4j:", "bolt:"))
    assert server.run(COUNT) == [{"n": 5}]
    workspace.move("embedded")
    assert server.run("MATCH (n) RETURN count(n) AS n") == [{"n": 0}]
    assert count(workspace) == 5
