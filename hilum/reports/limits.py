"""How long a report may be."""

from hilum.errors import InputError

MAX_REPORT_CHARACTERS = 1_000_000
MAX_REPORT_BYTES = 4 * MAX_REPORT_CHARACTERS  # a character takes up to four bytes


def report_too_long(place: str) -> InputError:
    return InputError(
        f"{place}: the report is longer than {MAX_REPORT_CHARACTERS:,} characters. Check that it is one report."
    )
