"""`hilum query`."""

from typing import Annotated

import typer

from hilum.cli import options
from hilum.cli.options import open_workspace
from hilum.cli.terminal import note, show_table
from hilum.errors import InputError

_ROWS_SHOWN = 1_000


def query(
    cypher: Annotated[str | None, typer.Argument(metavar="CYPHER|FILE.cypher")] = None,
    workspace: options.Workspace = None,
    output: options.Output = None,
    param: Annotated[
        list[str] | None,
        typer.Option(
            "--param", "-p", metavar="NAME=VALUE", help="A value for $NAME: JSON if it is valid JSON, else text."
        ),
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Stop the query after this long.")] = 60,
    schema: Annotated[bool, typer.Option("--schema", help="List the nodes, relationships and properties.")] = False,
) -> None:
    """Run read-only Cypher on the workspace's graph."""
    from hilum.files import check_outputs, write_table

    has_query = cypher is not None
    if has_query == schema:  # both, or neither
        raise InputError("Give either a query (or a .cypher file), or --schema.")
    check_outputs([output], inputs=[])
    site = open_workspace(workspace)
    if cypher is None:
        result = site.schema()
    else:
        parameters = options.named_values(param or [], "--param")
        result = site.query(options.cypher_or_file(cypher), parameters, timeout=timeout)
    if output:
        write_table(result, output)
    else:
        show_table(result.head(_ROWS_SHOWN))
    summary = f"\nRows: {len(result):,}"
    if len(result) > _ROWS_SHOWN and not output:
        summary += f". These are the first {_ROWS_SHOWN:,}; for all, add -o FILE."
    note(summary)
