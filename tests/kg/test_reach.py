"""The guard works out which reports a query's rows depend on."""

import pandas as pd
import pytest
from conftest import SETS

from hilum.kg import Catalogue, Reach, check_query
from hilum.labeling import load_label_set
from hilum.labeling.tables import report_schema


@pytest.fixture(scope="module")
def check(linker):
    schema = report_schema(pd.DataFrame(columns=["report_id", "text", "age", "date"], dtype=str))
    catalogue = Catalogue.of(linker.ontology, schema)
    return lambda cypher: check_query(cypher, {}, catalogue, embedded=False)


@pytest.mark.parametrize(("cypher", "reach"), [
    ("MATCH (r:Report) WHERE r.text CONTAINS 'FOLLOWS' /* HAS_REPORT */", Reach.REPORT),
    ("MATCH (f:Finding) MATCH (r:Report)-[:STATES]->(f)<-[:FOR]-(:Recommendation)", Reach.REPORT),
    ("MATCH (d:Disorder) WITH d LIMIT 3 MATCH (d)<-[:INSTANCE_OF]-(f)<-[:STATES]-(r)", Reach.REPORT),
    ("MATCH (r:Report)-[:STATES]->(f), (r)-[:STATES]->(g) WITH r, count(g) AS n", Reach.REPORT),
    ("MATCH (r:Report) WHERE NOT (r)-[:STATES]->()-[:LOCATED_AT]->()", Reach.REPORT),
    ("MATCH (x)-[:STATES]->(f) WITH x AS r, collect(f) AS fs UNWIND fs AS g MATCH (g)-->(:Disorder)", Reach.REPORT),
    ("MATCH (r:Report)-[:`FOLLOWS`]->()", Reach.PATIENT),
    ("MATCH (r:Report)-->(:Report)", Reach.PATIENT),
    ("MATCH (r:Report)-[:FOLLOWS*]->(:Report)", Reach.PATIENT),
    ("MATCH (r:Report) WHERE NOT EXISTS { MATCH (r)<-[:FOLLOWS]-() }", Reach.PATIENT),
    ("MATCH (s:Subject)-[:HAS_REPORT]->(x) WITH s, min(x.date) AS first MATCH (s)-[:HAS_REPORT]->(r)", Reach.PATIENT),
    ("MATCH (r:Report), (other:Report) WHERE other.age > r.age", Reach.EVERY_REPORT),
    ("MATCH (r:Report) WHERE EXISTS { MATCH (f:Finding) }", Reach.EVERY_REPORT),
    ("MATCH (r:Report), (x:Report) WHERE NOT (r)-[:FOLLOWS]->(x)", Reach.EVERY_REPORT),
    ("MATCH (r:Report)-[:STATES]->()-[:INSTANCE_OF]->(d) MATCH (d)<-[:INSTANCE_OF]-()", Reach.EVERY_REPORT),
    ("MATCH (r:Report)-[*4]-(:Disorder)", Reach.EVERY_REPORT),
    ("MATCH (x:Report) WITH avg(x.age) AS mean MATCH (r:Report) WHERE r.age > mean", Reach.EVERY_REPORT),
    ("MATCH (x:Report) WITH x.age AS age, collect(x) AS alike UNWIND alike AS r", Reach.EVERY_REPORT),
    ("MATCH (x:Report) OPTIONAL MATCH (x)-[:STATES]->(f) WITH f, collect(x) AS xs UNWIND xs AS r", Reach.EVERY_REPORT),
    ("MATCH (r:Report) WITH r ORDER BY r.age LIMIT 10", Reach.EVERY_REPORT),
    ("MATCH (d:Disorder) WHERE NOT (d)<-[:INSTANCE_OF]-() MATCH (r:Report)", Reach.EVERY_REPORT),
])  # fmt: skip
def test_the_reach_of_a_query(check, cypher, reach):
    assert check(f"{cypher} RETURN r.id AS report").reach is reach


def test_each_side_of_a_union_counts(check):
    own = "MATCH (r:Report) RETURN r.id AS report"
    assert check(f"{own} UNION {own}").reach is Reach.REPORT
    assert check(f"MATCH (r)-[:FOLLOWS]->() RETURN r.id AS report UNION {own}").reach is Reach.PATIENT
    assert check(f"{own} UNION RETURN '7' AS report").id_columns == set()


@pytest.mark.parametrize("name", SETS)
def test_a_shipped_label_reads_only_its_own_reports_findings(check, name):
    for label in load_label_set(name).labels:
        checked = check(label.cypher)
        assert checked.reach is Reach.REPORT, label.path
        assert checked.report_properties <= {"id", "status", "text"}, label.path
        assert checked.id_columns >= checked.columns.keys() - {"value"}, label.path
