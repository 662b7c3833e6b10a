"""Splits and folds by patient, after Wu et al. (2020): the rarest labels are placed first."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.errors import InputError, some

TRAIN = "train"
VALIDATION = "validation"
TEST = "test"
SPLITS = (TRAIN, VALIDATION, TEST)
SHARES = (0.7, 0.1, 0.2)
FOLDS = 5
UNPLACED = -1  # the split or fold of a patient who has none; a test patient has no fold

_SPELLINGS = {
    "training": TRAIN,
    "testing": TEST,
    "val": VALIDATION,
    "valid": VALIDATION,
    "validate": VALIDATION,
    "dev": VALIDATION,
}
_MOST_CHARACTERS_QUOTED = 12  # a column that was chosen by mistake may hold reports

# When a label is divided well enough.
_TOLERATED_SHARE = 0.005  # of its patients may be in the wrong part
_TOLERATED_PATIENTS = 0.5  # or this many, since patients are whole
_IN_EVERY_PART_FROM = 10  # with this many patients, it must be in every part

_MISSING_LABEL_COST = 100
_COST_DECIMALS = 5  # so that rounding errors choose no move
_MOST_MOVES = 5_000

Parts = NDArray[np.int64]


def place_patients(positive: pd.DataFrame, known: pd.DataFrame, seed: int) -> pd.DataFrame:
    """Each patient's `split` and `fold`. The folds divide the patients outside test.

    Args:
        positive: Whether each patient has each label [patient, label].
        known: By patient, the `split` and `fold` that they must keep. Either may be missing.
        seed: The seed of the shuffling.
    """
    rng = np.random.default_rng(seed)
    positive = positive.sort_index()
    known = known.reindex(positive.index)
    has_label = positive.to_numpy(bool)

    known_splits = pd.Index(SPLITS).get_indexer(pd.Index(known["split"]))  # a missing one is -1, which is UNPLACED
    splits = _stratify(has_label, SHARES, known_splits, rng)

    outside_test = splits != SPLITS.index(TEST)
    known_folds = known["fold"].fillna(UNPLACED).to_numpy(int)
    equal_shares = [1 / FOLDS] * FOLDS
    folds = np.full(len(positive), UNPLACED)
    folds[outside_test] = _stratify(has_label[outside_test], equal_shares, known_folds[outside_test], rng)
    return pd.DataFrame({"split": np.array(SPLITS)[splits], "fold": folds}, index=positive.index)


def user_splits(patients: pd.Series, given: pd.Series, source: str) -> pd.Series:
    """By patient, the split that the user gave their reports. Patients with none are left out.

    Args:
        patients: Each report's patient.
        given: Each report's split, as the user spelt it, or "".
        source: What messages call the file or column that gave the splits.
    """
    splits = given.str.strip().str.lower().replace(_SPELLINGS)
    unknown = sorted(set(splits) - {*SPLITS, ""})
    if unknown:
        quoted = some(split[:_MOST_CHARACTERS_QUOTED] for split in unknown)
        raise InputError(f"{source} has an unknown split: {quoted}. Write train, validation or test.")

    pairs = pd.DataFrame({"patient": patients.to_numpy(), "split": splits.to_numpy()})
    pairs = pairs[pairs["split"] != ""].drop_duplicates()
    is_repeated = pairs["patient"].duplicated()
    if is_repeated.any():
        repeated = sorted(set(pairs.loc[is_repeated, "patient"]))
        raise InputError(
            f"{source} puts patient {some(repeated)} in more than one split, so a model would be tested on patients "
            "that it was trained on. Give all of a patient's reports the same split."
        )
    return pairs.set_index("patient")["split"]


def untestable_labels(labels: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    """Those with no positive report in the test split, or no negative one. An empty cell counts as negative."""
    cells = labels.loc[labels["split"] == TEST, list(columns)].fillna(0)
    return [column for column in columns if not {0, 1} <= set(cells[column].unique())]


def describe_untestable(columns: Sequence[str]) -> str:
    return f"Cannot be tested, since the test split lacks a usable positive or negative report: {', '.join(columns)}."


def _stratify(positive: NDArray[np.bool_], shares: Sequence[float], given: Parts, rng: np.random.Generator) -> Parts:
    """Each patient's part, as a position in `shares`. A part is a split or a fold.

    Args:
        positive: Whether each patient has each label [patient, label].
        shares: The share of the patients, and of every label, that each part should have.
        given: The part that each patient must keep, or `UNPLACED`.
        rng: Shuffles the patients.
    """
    # A last label that everyone has places the remaining patients, and keeps the parts' sizes to their shares.
    has_label = np.column_stack([positive, np.ones(len(positive), bool)])
    label_sizes = has_label.sum(axis=0)
    wanted = np.outer(shares, label_sizes)  # [part, label]

    parts = given.copy()
    for label in np.argsort(label_sizes, kind="stable"):
        placed = has_label[:, label] & (parts != UNPLACED)
        unplaced = has_label[:, label] & (parts == UNPLACED)
        shortfalls = wanted[:, label] - np.bincount(parts[placed], minlength=len(shares))
        patients = rng.permutation(np.flatnonzero(unplaced))
        parts[patients] = _neediest_parts(shortfalls, len(patients))

    movable = rng.permutation(np.flatnonzero(given == UNPLACED))
    _rebalance(parts, movable, has_label, wanted)
    return parts


def _neediest_parts(shortfalls: np.ndarray, patient_count: int) -> Parts:
    """A part for each patient in turn: the one that then lacks the most patients."""
    # A part's shortfall before it takes its first patient, its second, and so on [part, patients taken].
    remaining = shortfalls[:, None] - np.arange(patient_count)
    largest_first = np.argsort(-remaining, axis=None, kind="stable")[:patient_count]
    parts, _ = np.unravel_index(largest_first, remaining.shape)
    return parts


def _rebalance(parts: Parts, movable: Parts, has_label: NDArray[np.bool_], wanted: NDArray[np.float64]) -> None:
    """Rarer labels may have placed all of a label's patients, and badly. Move patients in `parts` to fix that."""
    if not len(movable):
        return
    label_sizes = has_label.sum(axis=0).clip(min=1)
    counts = np.array([has_label[parts == part].sum(axis=0) for part in range(len(wanted))])
    movable_labels = has_label[movable].astype(np.float32)
    rows = np.arange(len(movable))

    for _ in range(_MOST_MOVES):
        costs = _costs(counts, wanted, label_sizes)
        if not costs.any():
            break
        one_fewer = _costs(counts - 1, wanted, label_sizes) - costs
        one_more = _costs(counts + 1, wanted, label_sizes) - costs
        leaving_costs = movable_labels @ one_fewer.T.astype(np.float32)  # [movable patient, part]
        joining_costs = movable_labels @ one_more.T.astype(np.float32)
        current_parts = parts[movable]
        move_costs = np.round(leaving_costs[rows, current_parts][:, None] + joining_costs, _COST_DECIMALS)
        move_costs[rows, current_parts] = 0

        row, new_part = np.unravel_index(move_costs.argmin(), move_costs.shape)
        if move_costs[row, new_part] >= 0:
            break
        patient = movable[row]
        counts[parts[patient]] -= has_label[patient]
        counts[new_part] += has_label[patient]
        parts[patient] = new_part


def _costs(
    counts: NDArray[np.int64], wanted: NDArray[np.float64], label_sizes: NDArray[np.int64]
) -> NDArray[np.float64]:
    """How far each count [part, label] is from what is wanted, or 0 if it is near enough."""
    tolerance = np.maximum(_TOLERATED_PATIENTS, _TOLERATED_SHARE * label_sizes)
    excess = (np.abs(counts - wanted) - tolerance).clip(min=0)
    is_missing = (counts == 0) & (label_sizes >= _IN_EVERY_PART_FROM)
    return np.asarray(excess**2 / label_sizes + np.where(is_missing, _MISSING_LABEL_COST, 0))
