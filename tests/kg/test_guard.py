"""The guard refuses what would write or could never match, and what the two stores would answer differently."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hilum.errors import QueryError
from hilum.kg import Catalogue, check_query
from hilum.labeling.tables import report_schema


@pytest.fixture(scope="module")
def catalogue(linker):
    reports = pd.DataFrame({"text": ["x"], "age": ["1"], "date": [""]})
    return Catalogue.of(linker.ontology, report_schema(reports))


@pytest.mark.parametrize("embedded", [True, False])
@pytest.mark.parametrize(("cypher", "message"), [
    ("CREATE (r:Report {id: 'x'})", "read-only"),
    ("MERGE (r:Report {id: 'x'}) RETURN r", "read-only"),
    ("MATCH (r:Report) SET r.age = 1 RETURN r", "read-only"),
    ("MATCH (r:Report) WHERE EXISTS { MATCH (r)-->(f) DELETE f } RETURN r", "read-only"),
    ("RETURN 1; DROP TABLE Report", "read-only"),
    ("LOAD FROM 'reports.csv' RETURN *", "cannot reach files"),
    ("LOAD CSV FROM 'file:///reports.csv' AS row RETURN row", "cannot reach files"),
    ("COPY (MATCH (r:Report) RETURN r.text) TO 'out.csv'", "cannot reach files"),
    ("INSTALL json", "cannot reach files"),
    ("CALL read_csv_serial('x') RETURN *", "cannot reach files"),
    ("RETURN 1 /* **/ CALL x() /* */", "cannot reach files"),
    ("RETURN apoc.version()", "cannot be read"),
    ("RETURN read_blob('x')", "Unknown function"),
    ("RETURN '\\u0027'", "escape"),
    ("RETURN " + "(" * 500 + "1" + ")" * 500, "nests more than"),
    ("RETURN 1" + " " * 30_000, "longer than"),
    ("MATCH (r:Report)", "ends too soon"),
    ("MATCH (r:Report) RETRUN r", "Did you mean 'RETURN'"),
    ("MATCH (f:finding) RETURN f", "Did you mean 'Finding'"),
    ("MATCH (r:Report)-[:STATE]->(f) RETURN f", "Did you mean 'STATES'"),
    ("MATCH (r:Report)<-[:STATES]-(f) RETURN f", "can match nothing"),
    ("MATCH (r:Report)-[:STATES]->(f) WITH f AS g RETURN g.size", "Did you mean '(side|site|size_mm)'"),
    ("MATCH (f:Finding {certainity: 'present'}) RETURN f", "Did you mean 'certainty'"),
    ("MATCH (f:Finding) WHERE f.side = 'Left' RETURN f", "Did you mean 'left'"),
    ("MATCH (f:Finding) RETURN CASE f.change WHEN 'wrose' THEN 1 END", "Did you mean 'worse'"),
    ("MATCH (d:Disorder {id: 'pneumothorx'}) RETURN d", "Did you mean 'pneumothorax'"),
    ("MATCH ()-[:LOCATED_AT]->(a) WHERE a.id IN ['lung', 'plura'] RETURN a", "Did you mean 'pleura'"),
    ("MATCH (d:Disorder) WHERE $typo = d.id RETURN d", "Did you mean 'cavity'"),
    ("UNWIND ['cavty'] AS id MATCH (d:Disorder {id: id}) RETURN d", "Did you mean 'cavity'"),
    ("MATCH (d:Disorder {id: $missing}) RETURN d", "has no value"),
    ("MATCH (r:Report) WHERE r.age = '5' RETURN r", "compares a number with text"),
    ("MATCH (r:Report) WHERE r.date > '2024-01-01' RETURN r", "Write a date as"),
    ("MATCH (r:Report) RETURN R", "Did you mean 'r'"),
    ("MATCH (n) RETURN count(n)", "needs a label"),
    ("RETURN 1 AS a, 2 AS b UNION RETURN 1 AS b, 2 AS a", "same order"),
])  # fmt: skip
def test_either_store_refuses(catalogue, cypher, message, embedded):
    with pytest.raises(QueryError, match=message):
        check_query(cypher, {"typo": "cavty"}, catalogue, embedded=embedded)


@pytest.mark.parametrize("cypher", [
    "MATCH (a:Finding)<-[:STATES]-(r)-[:STATES]->(b) RETURN count(*)",
    "MATCH (a:Disorder)-[:IS_A*1..2]-(b) RETURN count(*)",
    "MATCH (a:Finding)-[:SUGGESTS*]->(b) RETURN count(*)",
    "MATCH (n:Disorder:Anatomy) RETURN count(n)",
    "MATCH (r:Report) RETURN labels(r)",
    "RETURN [1, 2][1]",
    "RETURN substring('abc', 1, 1)",
    "MATCH (r:Report) RETURN COUNT { (r)-->() }",
    "MATCH (f:Finding) WHERE f.text =~ '(?!no).*' RETURN f",
    "MATCH (r:Report) RETURN sum(r.age)",
    "MATCH (f:Finding) RETURN collect(f.side)",
    "RETURN 1 IN [2, null]",
    "RETURN CASE WHEN false THEN 1 ELSE 0.5 END",
    "MATCH (r:Report), (R:Report) RETURN count(*)",
    "MATCH (r:Report) WHERE EXISTS { MATCH (r)-->(f) WHERE r.age IS NULL OR f.side = 'left' } RETURN r",
    "MATCH (r:Report) OPTIONAL MATCH (r)-[:STATES]->(f) MATCH (f)-[:LOCATED_AT]->(a) RETURN a",
    "RETURN [x IN [1, 2] WHERE x > 1 | x * 2]",
])  # fmt: skip
def test_only_neo4j_runs_what_the_embedded_store_would_answer_differently(catalogue, cypher):
    assert check_query(cypher, {}, catalogue, embedded=False).columns
    with pytest.raises(QueryError, match="would not answer this as Neo4j does"):
        check_query(cypher, {}, catalogue, embedded=True)


def nested(template, depth):
    expression = "1"
    for _ in range(depth):
        expression = template.format(expression)
    return f"MATCH (r:Report) RETURN {expression}"


@pytest.mark.parametrize(("query_of", "harmless_depth"), [
    (lambda depth: nested("CASE WHEN r.age > 1 THEN {} ELSE 0 END", depth), 8),
    (lambda depth: nested("CASE {} WHEN 1 THEN 2 WHEN 2 THEN 3 WHEN 3 THEN 1 END", depth), 5),
    (lambda depth: "MATCH (r:Report) WITH r.age AS n " + "WITH n + n AS n " * depth + "RETURN n", 10),
])  # fmt: skip
def test_a_short_query_that_would_be_planned_for_minutes_is_refused(catalogue, query_of, harmless_depth):
    assert check_query(query_of(harmless_depth), {}, catalogue, embedded=True).columns
    with pytest.raises(QueryError, match="too long to plan"):
        check_query(query_of(25), {}, catalogue, embedded=True)


def test_a_long_chain_of_elses_is_cheap(catalogue):
    assert check_query(nested("CASE WHEN r.age > 1 THEN 1 ELSE {} END", 40), {}, catalogue, embedded=True).columns


def test_text_is_never_taken_for_cypher(catalogue):
    checked = check_query("RETURN 'CREATE // x' AS `set` // DELETE", {}, catalogue, embedded=True)
    assert checked.cypher == "RETURN 'CREATE // x' AS `set`"


ATOMS = ["f", "f.side", "f.size_mm", "1", "0.5", "'left'", "null", "true", "$p", "[]", "x", "*", ""]
FORMS = [
    "{} = {}", "{} IN {}", "{} + {}", "{} / {}", "{} AND NOT {}", "{} =~ {}", "({}).id", "{}[{}]", "[{}, {}]",
    "coalesce({}, {})", "sum({})", "collect(DISTINCT {})", "date({})", "head({})", "size({})", "f:Report OR {}",
    "CASE {} WHEN {} THEN 1 END", "[x IN {} | {}]", "any(x IN {} WHERE {})", "(f)-->({{id: {}}})",
    "EXISTS {{ MATCH (f)-[e]-(x) WHERE {} }}", "COUNT {{ (f)-[*]->() WHERE {} }}",
]  # fmt: skip
ENDINGS = ["RETURN {}", "WHERE {} RETURN f", "UNWIND {} AS x RETURN x.id"]


def forms_filled_with(operands):
    return st.builds(str.format, st.sampled_from(FORMS), operands, operands)


@given(expression=st.recursive(st.sampled_from(ATOMS), forms_filled_with), ending=st.sampled_from(ENDINGS))
def test_any_query_is_passed_or_explained(catalogue, expression, ending):
    cypher = "MATCH (f:Finding) " + ending.format(expression)
    try:
        checked = check_query(cypher, {"p": [1]}, catalogue, embedded=True)
    except QueryError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert checked.columns
