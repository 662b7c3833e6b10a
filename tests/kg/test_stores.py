"""The embedded store and a real Neo4j give the same answers."""

import random
import re
import shutil

import pandas as pd
import pytest
from conftest import EXAMPLES, ROOT, SETS

import hilum
from hilum.errors import QueryError
from hilum.kg import run_query

COOKBOOK = re.findall(r"```cypher\n(.*?)```", (ROOT / "docs" / "cookbook.md").read_text(), re.DOTALL)
PARAMETERS = {"disorder": "cardiomegaly", "age": 65}


@pytest.fixture(scope="module")
def both(tmp_path_factory, neo4j_server):
    neo4j_server.empty()
    embedded = hilum.Workspace.init(tmp_path_factory.mktemp("embedded"))
    embedded.add(EXAMPLES)
    served = hilum.Workspace(shutil.copytree(embedded.folder.path, tmp_path_factory.mktemp("served") / "copy"))
    served.move(neo4j_server.url)
    return embedded, served


@pytest.fixture(scope="module")
def assert_same(both):
    def rows(index, graph, cypher):
        frame = run_query(graph, index.catalogue, cypher, PARAMETERS).round(6).astype(object)
        found = frame.where(frame.notna(), None).to_dict("records")
        return found if "ORDER BY" in cypher else sorted(found, key=repr)

    with both[0].opened() as embedded, both[1].opened() as served:

        def assert_same(cypher):
            found = rows(*embedded, cypher)
            assert found == rows(*served, cypher), cypher
            return found

        yield assert_same


@pytest.mark.parametrize("name", SETS)
def test_every_shipped_label(both, name):
    embedded, served = (workspace.labelling(name) for workspace in both)
    pd.testing.assert_frame_equal(embedded.labels, served.labels)
    pd.testing.assert_frame_equal(embedded.evidence, served.evidence)


@pytest.mark.parametrize("cypher", COOKBOOK, ids=range(1, 11))
def test_every_cookbook_query(assert_same, cypher):
    assert_same(cypher)


@pytest.mark.parametrize("cypher", [
    "MATCH (f:Finding) RETURN f.side, count(*) AS n ORDER BY f.side DESC",
    "MATCH (r:Report {id: 'R0001'})-[e]->(f) RETURN r, f, e",
    "MATCH (r:Report) RETURN avg(r.age), min(r.date), count(DISTINCT r.sex), count(*)",
    "MATCH (r:Report) WHERE r.age > 1000 RETURN coalesce(sum(r.age), 0) = 0, count(r), avg(r.age)",
    "MATCH (f:Finding) RETURN f.certainty, sum(f.start_char), 100.0 * count(f.side) / count(*)",
    "RETURN 7 / 2, -7 % 3, 7.0 / 2, floor(2.5), size('héllo'), toLower('ÄB') + trim(' c '), 'it\\'s'",
    "MATCH (f:Finding) WHERE f.text =~ '(?i).*\\\\d+ ?MM.*' RETURN count(*)",
    "MATCH (f:Finding) WHERE NOT f.side IN ['left'] OR NOT (f)-[:LOCATED_AT]->() RETURN count(*)",
    "MATCH (d:Disorder)-[:IS_A*]->(e) RETURN count(*), count(DISTINCT e)",
    "MATCH (t:Term {id: 'rll'})-[:NAMES]->(x) RETURN x.id",
    "MATCH (f:Finding) RETURN f.side AS a UNION MATCH (f:Finding) RETURN f.change AS a",
    "MATCH (r:Report)-[:STATES]->(f) WITH r, collect(f.certainty) AS cs WHERE 'uncertain' IN cs RETURN count(r)",
    "MATCH (r:Report) WITH r ORDER BY r.id SKIP 2 LIMIT 5 WHERE r.sex = 'F' RETURN r.id ORDER BY r.id",
])  # fmt: skip
def test_each_part_of_the_subset(assert_same, cypher):
    assert assert_same(cypher)


def random_query(rng):
    def pattern(name):
        tail = "-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_abnormality'})"
        return f"(r)-[:STATES]->({name}:Finding)" + rng.choice(["", tail])

    def condition(names, depth):
        f, g, inner = rng.choice(names), rng.choice(names), f"x{rng.randrange(10**6)}"
        plain = [f"{f}.side = {g}.side", f"{f}.id <> {g}.id", f"{f}.side IS NULL", f"{f}.size_mm > 8", "r.age > 60"]
        kind = rng.choice(["plain", "plain", "NOT", "AND", "OR", "EXISTS"]) if depth < 3 else "plain"
        if kind == "plain":
            return rng.choice([*plain, f"{f}.certainty = 'present'"])
        if kind == "EXISTS":
            return f"EXISTS {{ MATCH {pattern(inner)} WHERE {condition([*names, inner], depth + 1)} }}"
        first = "" if kind == "NOT" else condition(names, depth + 1)
        return f"({first} {kind} {condition(names, depth + 1)})"

    matches = (
        f"{rng.choice(['', 'OPTIONAL'])} MATCH {pattern(names[-1])} WHERE {condition(names, 0)}"
        for names in (["f"], ["f", "g"])[: rng.choice([1, 2])]
    )
    result = rng.choice(["r.id, f.id", "f.side, count(DISTINCT r), count(f)", "DISTINCT r.sex, f.side"])
    return f"MATCH (r:Report) {' '.join(matches)} RETURN {result}"


def test_whatever_the_guard_passes_means_the_same(assert_same):
    rng, passed = random.Random(0), 0
    for _ in range(120):
        try:
            assert_same(random_query(rng))
            passed += 1
        except QueryError as error:
            assert "would not answer this as Neo4j does" in str(error)
    assert passed > 60


def test_a_query_is_stopped_at_its_time_limit(both):
    slow = "MATCH (a:Finding), (b:Finding), (c:Finding) "
    slow += "WHERE (a.end_char + b.end_char * c.end_char) % 7 = 1 RETURN count(*)"
    for workspace in both:
        with pytest.raises(QueryError, match=r"stopped after 0\.5 seconds"):
            workspace.query(slow, timeout=0.5)
