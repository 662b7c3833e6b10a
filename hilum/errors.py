"""Errors that a user can put right. A message names the cause and the remedy, and never quotes a report."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec

NAME_THE_PATIENTS = (
    "Add the files again with --patient-column NAME, "
    "or with --patient-column report_id if each report is its own patient."
)
_LONGEST_REASON = 400  # characters


class HilumError(Exception):
    """The base of every error that the command line prints without a traceback."""


class InputError(HilumError):
    """A file, table or option cannot be used as given."""


class ImageError(InputError):
    """An image cannot be read."""


class OntologyError(HilumError):
    """The Turtle files do not make a sound ontology."""


class QueryError(HilumError):
    """A Cypher query was refused, or failed."""


class StoreError(HilumError):
    """The graph's store cannot be reached, or must not be used."""


def reason_of(error: BaseException) -> str:
    """A library's own words for a failure, on one line. Use it only where they cannot hold a report's text.

    >>> reason_of(KeyError("format"))
    "KeyError: 'format'"
    """
    words = " ".join(str(error).split()).rstrip(".")
    return f"{type(error).__name__}: {words[:_LONGEST_REASON]}" if words else type(error).__name__


def need_extra(extra: str, purpose: str, *modules: str) -> None:
    """Say how to install an optional extra, unless all of its modules are there. None of them is imported."""
    if not all(find_spec(module) for module in modules):
        raise HilumError(f'{purpose} needs the `{extra}` extra. In the hilum folder, run: pip install ".[{extra}]"')


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or nothing if none is near.

    >>> did_you_mean("chexbert", ["chexpert", "nih14"])
    " Did you mean 'chexpert'?"
    """
    by_lower_case = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word.lower(), by_lower_case, n=1)
    return f" Did you mean '{by_lower_case[near[0]]}'?" if near else ""


def some(items: Iterable[object], most: int = 5) -> str:
    """The first few items, and how many more there are.

    >>> some(range(7))
    '0, 1, 2, 3, 4 and 2 more'
    """
    names = [str(item) for item in items]
    first_names = ", ".join(names[:most])
    if len(names) <= most:
        return first_names
    return f"{first_names} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "report"), counted(1200, "report")
    ('1 report', '1,200 reports')
    """
    plural = "" if number == 1 else "s"
    return f"{number:,} {noun}{plural}"


def model_load_error(file: object, error: Exception) -> InputError:
    return InputError(f"{file} cannot be loaded ({reason_of(error)}). If the file is damaged, copy the model again.")
