"""The embedded store and a real Neo4j give the same answers."""

import random
import shutil
from contextlib import closing, contextmanager

import pandas as pd
import pytest
from conftest import EXAMPLES, SETS
from cookbook import COOKBOOK, PARAMETERS

import hilum
from hilum.errors import QueryError
from hilum.kg import run_query

pytestmark = pytest.mark.slow

MAX_NESTING = 3  # of the conditions of a random query
RANDOM_QUERIES = 120


@pytest.fixture(scope="module")
def workspaces(tmp_path_factory, neo4j_server):
    """The example reports in the embedded store, and in Neo4j."""
    neo4j_server.empty()
    embedded = hilum.Workspace.init(tmp_path_factory.mktemp("embedded"))
    embedded.add(EXAMPLES)
    copy = shutil.copytree(embedded.path, tmp_path_factory.mktemp("served") / "copy")
    served = hilum.Workspace(copy)
    served.move(neo4j_server.url)
    return embedded, served


@contextmanager
def opened(workspace):
    with workspace.storage.locked_index() as index:
        graph = index.open_graph(workspace.storage.folder.settings().graph)
    with closing(graph):
        yield index, graph


def rows_of(index_and_graph, cypher):
    """A query's rows, in a form that can be compared between the stores."""
    index, graph = index_and_graph
    frame = run_query(graph, index.catalogue, cypher, PARAMETERS).round(6).astype(object)
    rows = frame.where(frame.notna(), None).to_dict("records")
    return rows if "ORDER BY" in cypher else sorted(rows, key=repr)


@pytest.fixture(scope="module")
def assert_same(workspaces):
    """Runs a query in both stores, and returns the rows that they agree on."""
    embedded, served = workspaces
    with opened(embedded) as opened_embedded, opened(served) as opened_served:

        def assert_same(cypher):
            rows = rows_of(opened_embedded, cypher)
            assert rows == rows_of(opened_served, cypher), cypher
            return rows

        yield assert_same


@pytest.mark.parametrize("name", SETS)
def test_every_shipped_label(workspaces, name):
    embedded, served = workspaces
    from_embedded = embedded.labeling(name)
    from_served = served.labeling(name)
    pd.testing.assert_frame_equal(from_embedded.labels, from_served.labels)
    pd.testing.assert_frame_equal(from_embedded.evidence, from_served.evidence)


@pytest.mark.parametrize("number", COOKBOOK)
def test_every_cookbook_query(assert_same, number):
    assert_same(COOKBOOK[number])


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


def random_pattern(rng, finding):
    in_the_lung = "-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_abnormality'})"
    return f"(r)-[:STATES]->({finding}:Finding)" + rng.choice(["", in_the_lung])


def random_condition(rng, findings, depth):
    """A condition on the report `r` and on the findings with these names."""
    first = rng.choice(findings)
    second = rng.choice(findings)
    new_finding = f"x{rng.randrange(10**6)}"
    kind = rng.choice(["plain", "plain", "NOT", "AND", "OR", "EXISTS"]) if depth < MAX_NESTING else "plain"
    if kind == "plain":
        comparisons = [
            f"{first}.side = {second}.side",
            f"{first}.id <> {second}.id",
            f"{first}.side IS NULL",
            f"{first}.size_mm > 8",
            "r.age > 60",
            f"{first}.certainty = 'present'",
        ]
        return rng.choice(comparisons)
    if kind == "EXISTS":
        pattern = random_pattern(rng, new_finding)
        condition = random_condition(rng, [*findings, new_finding], depth + 1)
        return f"EXISTS {{ MATCH {pattern} WHERE {condition} }}"
    left = "" if kind == "NOT" else random_condition(rng, findings, depth + 1)
    right = random_condition(rng, findings, depth + 1)
    return f"({left} {kind} {right})"


def random_query(rng):
    match_count = rng.choice([1, 2])
    result = rng.choice(["r.id, f.id", "f.side, count(DISTINCT r), count(f)", "DISTINCT r.sex, f.side"])
    findings = []
    matches = []
    for finding in ["f", "g"][:match_count]:
        findings.append(finding)
        optional = rng.choice(["", "OPTIONAL"])
        pattern = random_pattern(rng, finding)
        condition = random_condition(rng, findings, depth=0)
        matches.append(f"{optional} MATCH {pattern} WHERE {condition}")
    return f"MATCH (r:Report) {' '.join(matches)} RETURN {result}"


def test_whatever_the_guard_passes_means_the_same(assert_same):
    rng = random.Random(0)
    passed = 0
    for _ in range(RANDOM_QUERIES):
        try:
            assert_same(random_query(rng))
            passed += 1
        except QueryError as error:
            assert "would not answer this as Neo4j does" in str(error)
    assert passed > RANDOM_QUERIES / 2


def test_a_query_is_stopped_at_its_time_limit(workspaces):
    slow_query = (
        "MATCH (a:Finding), (b:Finding), (c:Finding) "
        "WHERE (a.end_char + b.end_char * c.end_char) % 7 = 1 RETURN count(*)"
    )
    for workspace in workspaces:
        with pytest.raises(QueryError, match=r"stopped after 0\.5 seconds"):
            workspace.query(slow_query, timeout=0.5)
