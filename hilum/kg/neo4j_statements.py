"""The Cypher that loads parts of the graph into Neo4j, and deletes them."""

from collections.abc import Mapping

from hilum.kg.schema import NODES, Edge

ROWS_PER_WRITE = 10_000
_PART_PROPERTY = "_part"  # on every node but a Subject: the part of the graph that it was loaded with
_BETWEEN_PARTS = "FOLLOWS"  # it can change while both of its ends stay, so it has that property too


def load_statement(table: str | Edge, column_names: list[str]) -> str:
    """Cypher that adds `$rows`, which are lists of cells, to a node label or an edge, as the part called `$part`."""
    cells = {name: f"row[{position}]" for position, name in enumerate(column_names)}
    if isinstance(table, Edge):
        source_id = cells.pop("source")
        target_id = cells.pop("target")
        if table.type == _BETWEEN_PARTS:
            cells[_PART_PROPERTY] = "$part"
        match_ends = f"MATCH (a:{table.source} {{id: {source_id}}}), (b:{table.target} {{id: {target_id}}})"
        write = f"{match_ends} CREATE (a)-[:{table.type} {_property_map(cells)}]->(b)"
    elif table == "Subject":  # a patient may have reports in several parts
        write = f"MERGE (:Subject {_property_map(cells)})"
    else:
        cells[_PART_PROPERTY] = "$part"
        write = f"CREATE (:{table} {_property_map(cells)})"
    return f"UNWIND $rows AS row {write}"


def delete_statements() -> list[str]:
    """Cypher that deletes the parts that are not in `$kept`. Run each in turn, until it returns a count of 0."""
    # Findings have most of the relationships, so deleting them first keeps every write small.
    labels = ["Finding"] + [label for label in NODES if label not in ("Finding", "Subject")]
    statements = [_delete_statement(label, f"NOT n.{_PART_PROPERTY} IN $kept") for label in labels]
    statements.append(_delete_statement("Subject", "NOT (n)--()"))
    statements.append(
        f"MATCH ()-[e:{_BETWEEN_PARTS}]->() WHERE NOT e.{_PART_PROPERTY} IN $kept "
        f"WITH e LIMIT {ROWS_PER_WRITE} DELETE e RETURN count(*)"
    )
    return statements


def _delete_statement(label: str, condition: str) -> str:
    return f"MATCH (n:{label}) WHERE {condition} WITH n LIMIT {ROWS_PER_WRITE} DETACH DELETE n RETURN count(*)"


def _property_map(cells: Mapping[str, str]) -> str:
    entries = ", ".join(f"`{name}`: {value}" for name, value in cells.items())
    return "{" + entries + "}"
