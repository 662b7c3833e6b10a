"""What captioning is told of a text. The workspace supplies it from the labeller, which this folder cannot see."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

Code = frozenset[tuple[str, int]]  # the labels that are present (1) or uncertain (-1)


class Reading(NamedTuple):
    asserted: Code
    denied: frozenset[str]  # the labels that it rules out, even by a word as broad as "normal"
    topics: frozenset[str]  # the disorders that it denies, in the label set or not
    subjects: frozenset[str]  # the disorders that it asserts, with all above them
    says_more: bool  # it asserts a finding that belongs to no label, or is narrower than its label


Read = Callable[[Sequence[str]], list[Reading]]


def fits(reading: Reading, code: Code) -> bool:
    """Whether the text asserts nothing that the labels do not. It may say less."""
    cells: Mapping[str, int] = dict(code)
    # Under a label that is present, a narrower one may still be uncertain.
    agrees = all(cells.get(label) in (value, 1) for label, value in reading.asserted)
    return agrees and not reading.says_more
