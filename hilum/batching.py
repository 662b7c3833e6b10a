"""Group a network's inputs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator


def batches_of_one_length(lengths: Iterable[int], size_for: Callable[[int], int]) -> Iterator[list[int]]:
    """Positions, grouped so that no batch needs padding, which keeps each result independent of its neighbours.

    >>> list(batches_of_one_length([5, 9, 5, 5], size_for=lambda length: 10 // length))
    [[0, 2], [3], [1]]
    """
    by_length: dict[int, list[int]] = defaultdict(list)
    for position, length in enumerate(lengths):
        by_length[length].append(position)
    for length, positions in by_length.items():
        size = max(1, size_for(length))
        for first in range(0, len(positions), size):
            yield positions[first : first + size]
