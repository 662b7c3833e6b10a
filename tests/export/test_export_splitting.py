"""Splits and folds by patient."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hilum.datasets.splits import SHARES, SPLITS, place_patients
from hilum.errors import InputError

NOBODY_PLACED = pd.DataFrame({"split": pd.Series(dtype=str), "fold": pd.Series(dtype=int)})
PREVALENCES = [0.005, 0.03, 0.1, 0.5]
SEEDS = st.integers(0, 99)


@st.composite
def populations(draw):
    """A row a patient and a column a label. Labels are often nested in others, or made of rarer ones."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    size = draw(st.integers(1, 500))
    labels = []
    for _ in range(draw(st.integers(1, 25))):
        labels.append(rng.random(size) < rng.choice(PREVALENCES))
    for _ in range(draw(st.integers(0, 10))):
        first, second = rng.integers(len(labels), size=2)
        if rng.random() < 0.5:
            labels.append(labels[first] | labels[second])
        else:
            labels.append(labels[first] & (rng.random(size) < 0.7))
    return pd.DataFrame(np.column_stack(labels), index=[f"p{number}" for number in range(size)])


@pytest.mark.slow
@given(populations(), SEEDS)
def test_every_label_is_in_every_split_and_near_its_share(positive, seed):
    places = place_patients(positive, NOBODY_PLACED, seed)
    assert sorted(places.index) == sorted(positive.index)
    has_fold = places["fold"] >= 0
    assert (has_fold == (places["split"] != "test")).all()

    counts = positive.groupby(places["split"]).sum().reindex(SPLITS, fill_value=0)
    assert (counts.loc[:, positive.sum() >= 10] > 0).all(axis=None)
    common = counts.loc[:, positive.sum() >= 50]
    share_errors = (common / common.sum()).sub(list(SHARES), axis=0).abs()
    assert (share_errors <= 0.03).all(axis=None)
    assert places.equals(place_patients(positive[::-1], NOBODY_PLACED, seed))


@pytest.mark.slow
@given(populations(), SEEDS)
def test_placed_patients_stay_where_they_are(positive, seed):
    earlier = place_patients(positive[::2], NOBODY_PLACED, 0)
    later = place_patients(positive, earlier, seed)
    assert later.loc[earlier.index].equals(earlier)


def places_in(dataset):
    """By patient, the split and the fold."""
    labels = pd.read_csv(dataset / "labels.csv")
    return labels.drop_duplicates("subject_id").set_index("subject_id")[["split", "fold"]]


@pytest.mark.slow
def test_places_are_kept_and_evaluated_patients_are_in_test(site, tmp_path):
    task = site.review.create("e", readers=["Ana"], sample="evaluation", size=8)
    site.export(tmp_path / "women", min_subjects=5, where="MATCH (r:Report {sex: 'F'}) RETURN r.id")
    site.export(tmp_path / "all", min_subjects=5, seed=7)
    women = places_in(tmp_path / "women")
    everyone = places_in(tmp_path / "all")
    assert len(women) == 30
    assert everyone.loc[women.index].equals(women)
    evaluated = site.reports().set_index("report_id").loc[task.cases, "patient_id"]
    assert set(everyone.loc[evaluated, "split"]) == {"test"}

    pd.DataFrame({"study_id": task.cases, "split": "train"}).to_csv(tmp_path / "given.csv")
    with pytest.raises(InputError, match="in an evaluation task"):
        site.export(tmp_path / "given", min_subjects=5, split=tmp_path / "given.csv")


@pytest.mark.slow
def test_a_users_split_is_honoured_unless_a_patient_crosses_it(site, tmp_path):
    by_patient = ["Train"] * 80 + ["val"] * 20 + ["test"] * 20
    crossing = ["train"] * 81 + ["test"] * 39
    site.add(site.reports().assign(by_patient=by_patient, crossing=crossing))
    with pytest.raises(InputError, match="puts patient p40 in more than one split"):
        site.export(tmp_path / "set", min_subjects=5, split="crossing")

    site.export(tmp_path / "set", min_subjects=5, split="by_patient")
    assert places_in(tmp_path / "set")["split"].tolist() == ["train"] * 40 + ["validation"] * 10 + ["test"] * 10


@pytest.mark.slow
def test_reports_with_no_patient_cannot_be_split(site, tmp_path):
    site.add(pd.DataFrame({"id": ["x"], "text": "Mass."}))
    with pytest.raises(InputError, match=r"have no patient \(x\).*Add them again"):
        site.export(tmp_path / "set", min_subjects=5)
