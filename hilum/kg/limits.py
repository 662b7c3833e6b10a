"""How long a query may run and how much it may return, in either store."""

from hilum.errors import QueryError

QUERY_SECONDS = 60.0
MAX_ROWS = 10_000_000


def too_long(seconds: float) -> QueryError:
    """The error for a query that reached its time limit."""
    return QueryError(f"The query was stopped after {seconds:g} seconds. Narrow it, or raise the limit with --timeout.")


def too_many_rows(limit: int) -> QueryError:
    """The error for a query whose result is too large."""
    return QueryError(f"The query returns more than {limit:,} rows. Narrow it, or add a LIMIT.")
