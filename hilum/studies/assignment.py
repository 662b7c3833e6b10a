"""Who reads which case, with which kind of draft."""

import random
from collections.abc import Sequence

_REPEATS_A_BLOCK = 2  # of each method


def assign(
    reports: Sequence[str], readers: Sequence[str], methods: Sequence[str], seed: int
) -> dict[str, tuple[str, str]]:
    """Each report's reader and method. Within every reader's cases, the methods come in shuffled, balanced blocks."""
    rng = random.Random(seed)
    assigned = {}
    for turn, reader in enumerate(readers):
        cases = reports[turn :: len(readers)]
        order: list[str] = []
        while len(order) < len(cases):
            # The last block is a short one, so that a reader's arms differ by one case at most.
            has_room = len(cases) - len(order) >= _REPEATS_A_BLOCK * len(methods)
            block = list(methods) * (_REPEATS_A_BLOCK if has_room else 1)
            order += rng.sample(block, len(block))
        for report, method in zip(cases, order, strict=False):
            assigned[report] = (reader, method)
    return assigned
