"""The reports' part of the graph."""

from collections.abc import Sequence

from hilum.kg import Edge, Tables, table_of
from hilum.labeling.reading import Reading

STATES = Edge("Report", "STATES", "Finding")


def finding_tables(report_ids: Sequence[str], readings: Sequence[Reading]) -> Tables:
    """The findings and their edges. Row for row, the STATES table names each finding's report."""
    rows: dict[str | Edge, list[tuple[object, ...]]] = {}
    nodes, states = rows.setdefault("Finding", []), rows.setdefault(STATES, [])
    disorders = rows.setdefault(Edge("Finding", "INSTANCE_OF", "Disorder"), [])
    sites = rows.setdefault(Edge("Finding", "LOCATED_AT", "Anatomy"), [])
    modifiers = rows.setdefault(Edge("Finding", "MODIFIED_BY", "Modifier"), [])
    suggests = rows.setdefault(Edge("Finding", "SUGGESTS", "Finding"), [])
    for report_id, reading in zip(report_ids, readings, strict=True):
        ids = {(own.offset, own.position): f"{report_id}#{n}" for n, own in enumerate(reading.findings, 1)}
        for f, offset, section, position in reading.findings:
            id_, text = ids[offset, position], f.sentence[f.start : f.end]
            place = (offset + f.start, offset + f.end)
            nodes.append((id_, text, f.sentence, f.certainty, f.side, f.change, section, f.size_mm, *place))
            states.append((report_id, id_))
            disorders += [(id_, disorder.id, disorder in f.link.plain) for disorder in f.link.disorders]
            sites += [(id_, site.id) for site in f.link.sites]
            modifiers += [(id_, modifier.id) for modifier in f.link.modifiers]
            suggests += [(ids[offset, other], id_) for other in f.suggested_by if (offset, other) in ids]
    return {part: table_of(part, own) for part, own in rows.items()}
