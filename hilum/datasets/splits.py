"""Splits and folds by patient, after Wu et al. (2020): the rarest labels are placed first."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.errors import InputError, some

TRAIN, VALIDATION, TEST = SPLITS = ("train", "validation", "test")
SHARES, FOLDS, UNPLACED = (0.7, 0.1, 0.2), 5, -1
_SPELLINGS = {"training": TRAIN, "testing": TEST} | dict.fromkeys(("val", "valid", "validate", "dev"), VALIDATION)
_IN_EVERY_PART_FROM = 10  # patients
_TOLERANCE, _MOST_MOVES = 0.005, 5_000

Parts = NDArray[np.int64]


def place_patients(positive: pd.DataFrame, known: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The split and fold of each patient of `positive` [patient, label]. Those in `known` keep what it gives."""
    positive, rng = positive.sort_index(), np.random.default_rng(seed)
    known, has = known.reindex(positive.index), positive.to_numpy(bool)
    splits = stratify(has, SHARES, pd.Index(SPLITS).get_indexer(pd.Index(known["split"])), rng)
    folds, trains = np.full(len(has), UNPLACED), splits != SPLITS.index(TEST)
    folds[trains] = stratify(
        has[trains], [1 / FOLDS] * FOLDS, known["fold"].fillna(UNPLACED).to_numpy(int)[trains], rng
    )
    return pd.DataFrame({"split": np.array(SPLITS)[splits], "fold": folds}, index=positive.index)


def stratify(positive: NDArray[np.bool_], shares: Sequence[float], given: Parts, rng: np.random.Generator) -> Parts:
    """A part for each patient who has none, such that every label is divided as nearly by `shares` as may be."""
    has, parts = np.column_stack([positive, np.ones(len(positive), bool)]), given.copy()
    wanted = np.outer(shares, has.sum(0))
    for label in np.argsort(has.sum(0), kind="stable"):
        counts = np.bincount(parts[has[:, label] & (parts != UNPLACED)], minlength=len(shares))
        free = rng.permutation(np.flatnonzero(has[:, label] & (parts == UNPLACED)))
        # Each next patient goes to the part that lacks the most.
        lacking = (wanted[:, label] - counts)[:, None] - np.arange(len(free))
        parts[free] = np.argsort(-lacking, axis=None, kind="stable")[: len(free)] // max(1, len(free))
    return _balanced(has, wanted, parts, rng.permutation(np.flatnonzero(given == UNPLACED)))


def _balanced(has: NDArray[np.bool_], wanted: NDArray[np.float64], parts: Parts, movable: Parts) -> Parts:
    """Rarer labels may have placed all of a label's patients, and badly. Move one patient at a time to mend that."""
    sizes, each = has.sum(0).clip(1), range(len(wanted))
    counts = np.array([has[parts == part].sum(0) for part in each])
    patterns = has[movable].astype(np.float32)

    def cost(counts: NDArray[np.int64]) -> NDArray[np.float64]:
        beyond = (np.abs(counts - wanted) - np.maximum(0.5, _TOLERANCE * sizes)).clip(0)
        return np.asarray(beyond**2 / sizes + 100 * ((counts == 0) & (sizes >= _IN_EVERY_PART_FROM)))

    for _ in range(_MOST_MOVES if len(movable) else 0):
        now, rows, old = cost(counts), np.arange(len(movable)), parts[movable]
        if not now.any():
            break
        leaving, joining = (patterns @ (cost(counts + step) - now).T.astype(np.float32) for step in (-1, 1))
        change = np.round(leaving[rows, old][:, None] + joining, 5)
        change[rows, old] = 0
        row, new = np.unravel_index(change.argmin(), change.shape)
        if change[row, new] >= 0:
            break
        counts[old[row]] -= has[movable[row]]
        counts[new] += has[movable[row]]
        parts[movable[row]] = new
    return parts


def own_splits(patients: pd.Series, given: pd.Series, source: str) -> pd.Series:
    """By patient, the split that the user gave their reports. Those with none are left out."""
    splits = given.str.strip().str.lower().replace(_SPELLINGS)
    if wrong := sorted(set(splits) - {*SPLITS, ""}):
        raise InputError(f"{source} has the split {some(own[:12] for own in wrong)}. Write train, validation or test.")
    pairs = (
        pd.DataFrame({"patient": patients.to_numpy(), "split": splits.to_numpy()})
        .query("split != ''")
        .drop_duplicates()
    )
    if crossing := sorted(set(pairs["patient"][pairs["patient"].duplicated()])):
        raise InputError(
            f"{source} puts patient {some(crossing)} in more than one split, so a model would be tested on patients "
            "that it has learnt. Give all of a patient's reports one split."
        )
    return pairs.set_index("patient")["split"]
