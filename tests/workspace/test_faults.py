"""Kills, races, wrong passwords and other people's databases lose nothing, and never give a wrong count."""

import signal
import subprocess
import sys

import pandas as pd
import pytest
from conftest import HILUM

import hilum
from hilum.errors import HilumError, InputError, StoreError

COUNT = """
MATCH (:Subject)-[:HAS_REPORT]->(:Report)-[:STATES]->(:Finding)-[:INSTANCE_OF]->(:Disorder {id: 'cardiomegaly'})
RETURN count(*) AS n
"""

# Runs `add` again and again, and kills it one step later each time. A step is a rename, or a write to Neo4j.
# After each add, it prints the exit code and waits for a line.
KILLED_AT_EVERY_STEP = """
import itertools, os, signal, sys
from pathlib import Path

from hilum import Workspace
from hilum.kg.server import Neo4jGraph

def add_until(fatal_step):
    steps = itertools.count(1)
    write = Neo4jGraph._write

    def step():
        if next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    def step_if_renaming(event, arguments):
        if event == "os.rename":
            step()

    def step_and_write(*arguments, **parameters):
        step()
        return write(*arguments, **parameters)

    sys.addaudithook(step_if_renaming)
    Neo4jGraph._write = step_and_write
    Workspace(sys.argv[1]).add(Path(sys.argv[2]), replace=True)

for fatal_step in range(1, 200):
    child = os.fork()
    if child == 0:
        add_until(fatal_step)
        os._exit(0)
    _, status = os.waitpid(child, 0)
    print(os.waitstatus_to_exitcode(status), flush=True)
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


@pytest.mark.slow
@pytest.mark.parametrize("graph", ["embedded", pytest.param("neo4j", marks=pytest.mark.longest)], indirect=True)
def test_an_add_that_is_killed_at_any_step_is_whole_or_nothing(workspace, tmp_path):
    to_add = tmp_path / "more.csv"
    gains = []  # what each killed add did to the count

    def write_next_reports():
        """One replaces a stored report, and two are new. Returns how many are stored."""
        stored = len(workspace.reports())
        reports(stored - 1, stored + 2, f"Cardiomegaly, film {len(gains)}.").to_csv(to_add, index=False)
        return stored

    before = write_next_reports()
    command = [sys.executable, "-c", KILLED_AT_EVERY_STEP, workspace.path, to_add]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as adder:
        while (exit_code := int(adder.stdout.readline())) == -signal.SIGKILL:
            after = count(workspace)
            assert after == len(workspace.reports())
            gains.append(after - before)
            before = write_next_reports()
            print(file=adder.stdin, flush=True)
        adder.kill()
    assert exit_code == 0
    assert set(gains) == {0, 2}
    assert gains == sorted(gains)
    assert count(workspace) == before + 2


@pytest.mark.slow
def test_two_adds_at_once_with_queries_between(workspace, tmp_path):
    reports(5, 1005).to_csv(tmp_path / "a.csv", index=False)
    reports(505, 2005).to_csv(tmp_path / "b.csv", index=False)
    adders = [subprocess.Popen([HILUM, "add", tmp_path / name, "-w", workspace.path]) for name in ("a.csv", "b.csv")]
    counts_seen = set()
    while any(adder.poll() is None for adder in adders):
        counts_seen.add(count(workspace))
    assert [adder.returncode for adder in adders] == [0, 0]
    assert counts_seen <= {5, 1005, 1505, 2005}
    assert count(workspace) == 2005


@pytest.mark.slow
@pytest.mark.longest
def test_a_server_that_stops_in_mid_load(tmp_path, server, monkeypatch):
    from hilum.kg.server import Neo4jGraph

    workspace = hilum.Workspace.init(tmp_path, graph=server.url, extractor="lexicon")
    write = Neo4jGraph._write

    def stop_before_the_edges(self, cypher, **parameters):
        if "STATES" in cypher:
            server.stop()
        return write(self, cypher, **parameters)

    try:
        with monkeypatch.context() as patch:
            patch.setattr("hilum.kg.neo4j_connection._RETRY_SECONDS", 0)
            patch.setattr(Neo4jGraph, "_write", stop_before_the_edges)
            with pytest.raises(StoreError, match="reports are safe"):
                workspace.add(reports(0, 5))
        with pytest.raises(StoreError, match="does not answer"):
            count(workspace)
    finally:
        server.stop()
        server.start()
    assert count(workspace) == 5


@pytest.mark.slow
def test_a_load_and_a_query_outlast_a_dropped_connection(tmp_path, server, monkeypatch):
    import neo4j

    workspace = hilum.Workspace.init(tmp_path, graph=server.url, extractor="lexicon")
    run = neo4j.ManagedTransaction.run
    to_interrupt = ["CREATE (a)-[:STATES", "count(*) AS n"]

    def drop_the_connection_once(transaction, cypher, *arguments):
        if to_interrupt and to_interrupt[0] in cypher:
            del to_interrupt[0]
            transaction._connection.socket.close()
        return run(transaction, cypher, *arguments)

    monkeypatch.setattr(neo4j.ManagedTransaction, "run", drop_the_connection_once)
    workspace.add(reports(0, 5))
    assert count(workspace) == 5
    assert to_interrupt == []


@pytest.mark.slow
def test_a_wrong_password_changes_nothing_and_no_password_is_kept(tmp_path, server, monkeypatch):
    from neo4j_server import PASSWORD

    workspace = hilum.Workspace.init(tmp_path, graph=server.url, extractor="lexicon")
    workspace.add(reports(0, 5))
    with monkeypatch.context() as patch:
        patch.setenv("NEO4J_PASSWORD", "not-the-password")
        with pytest.raises(StoreError, match="refused the login") as error:
            workspace.add(reports(5, 9))
    assert "not-the-password" not in str(error.value)
    assert count(workspace) == 5
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if PASSWORD.encode() in path.read_bytes()] == []


@pytest.mark.slow
def test_a_password_in_the_address_is_refused_and_not_repeated(tmp_path, server):
    with pytest.raises(InputError, match="NEO4J_PASSWORD") as error:
        hilum.Workspace.init(tmp_path / "site", graph=server.url.replace("://", "://me:hunter2@"))
    assert "hunter2" not in str(error.value)
    assert not (tmp_path / "site").exists()


@pytest.mark.slow
def test_a_database_that_holds_anything_else_is_never_written(tmp_path, server):
    server.run("CREATE (:Report {id: 'theirs'})")
    with pytest.raises(StoreError, match="not hilum's"):
        hilum.Workspace.init(tmp_path / "first", graph=server.url)
    assert server.run("MATCH (n) RETURN n.id AS id") == [{"id": "theirs"}]

    server.empty()
    workspace = hilum.Workspace.init(tmp_path / "first", graph=server.url, extractor="lexicon")
    with pytest.raises(StoreError, match="another hilum workspace"):
        hilum.Workspace.init(tmp_path / "second", graph=server.url)

    server.run("CREATE (:Report {id: 'theirs'})")
    with pytest.raises(HilumError, match="something other than hilum"):
        workspace.add(reports(0, 5))
    with pytest.raises(HilumError, match="something other than hilum"):
        count(workspace)
    why_it_was_left = workspace.move("embedded")
    assert why_it_was_left
    assert server.run("MATCH (r:Report) RETURN r.id AS id") == [{"id": "theirs"}]


@pytest.mark.slow
def test_a_workspace_moves_between_stores_and_leaves_nothing_behind(tmp_path, server):
    workspace = hilum.Workspace.init(tmp_path, extractor="lexicon")
    workspace.add(reports(0, 5))
    workspace.move(server.url)
    assert server.run(COUNT) == [{"n": 5}]

    workspace.move(server.url.replace("neo4j:", "bolt:"))  # another address of the same database
    assert server.run(COUNT) == [{"n": 5}]

    workspace.move("embedded")
    assert server.run("MATCH (n) RETURN count(n) AS n") == [{"n": 0}]
    assert count(workspace) == 5
