"""Loading tables into the embedded store."""

import pyarrow as pa

from hilum.kg import EmbeddedGraph, table_of


def test_a_batch_with_no_rows_loses_no_later_ones():
    sizes = [0, 1, 1, 2, 3, 0, 1, 0, 0, 2]
    batches = [table_of("Subject", [(f"{batch}-{row}",) for row in range(size)]) for batch, size in enumerate(sizes)]
    graph = EmbeddedGraph()
    graph.create(pa.schema([("id", pa.string())]))
    graph.load({"Subject": pa.concat_tables(batches)})
    assert len(graph.query("MATCH (s:Subject) RETURN s.id")) == sum(sizes)
