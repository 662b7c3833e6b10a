"""A classifier does not call what it has not learnt, nor "normal" beside a finding."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

from hilum.errors import InputError
from hilum.vision.calls import beats_chance, findings_that_rule_out
from hilum.vision.held_out import HeldOut
from hilum.vision.model_files import ModelCard
from hilum.vision.recipe import Recipe

IMAGES = 400


def test_chance_is_judged_as_by_the_mann_whitney_test():
    rng = np.random.default_rng(0)
    truth = (rng.random((IMAGES, 100)) < 0.05).astype(float)
    scores = rng.normal(truth * np.linspace(0, 1, 100))
    p_values = [
        mannwhitneyu(own[cells == 1], own[cells == 0], alternative="greater", use_continuity=False).pvalue
        for own, cells in zip(scores.T, truth.T, strict=True)
    ]
    assert beats_chance(scores, truth, pd.Series(range(IMAGES))).tolist() == [
        p < 0.025 / len(p_values) for p in p_values
    ]


def test_one_patients_many_images_prove_nothing():
    truth = (np.arange(IMAGES) < 30).astype(float)[:, None]
    patients = pd.Series(range(IMAGES))
    assert beats_chance(truth, truth, patients).item()
    assert not beats_chance(truth, truth, patients.clip(lower=29)).item()


@pytest.mark.parametrize("thresholds", ["f1", "image_f1"])
def test_a_guess_is_never_called_and_normal_is_not_called_beside_a_finding(thresholds):
    rng = np.random.default_rng(0)
    cells = pd.DataFrame(rng.random((IMAGES, 3)) < 0.25, columns=["effusion", "guessed", "device"])
    cells = cells.assign(normal=~cells["effusion"] & ~cells["guessed"], unseen=False).astype(float)
    signal = cells * [1.5, 0, 1.5, 1.5, 0]
    probabilities = 1 / (1 + np.exp(-signal - rng.normal(size=cells.shape)))
    rows = cells.assign(report_id=range(IMAGES), subject_id=range(IMAGES), image="")
    held_out = HeldOut(rows, probabilities, Recipe(thresholds=thresholds), findings_that_rule_out(["normal"], cells))

    assert held_out.caller.unlearnt == ["guessed", "unseen"]
    calls = held_out.predictions().filter(like="_call") == 1
    assert not calls[["guessed_call", "unseen_call"]].any(axis=None)
    assert not (calls["normal_call"] & calls["effusion_call"]).any()
    assert (calls["normal_call"] & calls["device_call"]).any()


def write_card(folder, version):
    card = {"labels": ["No Finding", "Edema"], "thresholds": [0.5, 0.5], "members": 1, "recipe": {}, "dataset": ""}
    (folder / "model.json").write_text(json.dumps({"format": version, "preprocessing": {}, **card}))


def test_a_model_of_format_1_does_not_call_normal_beside_a_finding(tmp_path):
    write_card(tmp_path, 1)
    calls = ModelCard.read(tmp_path).calls(pd.DataFrame({"No Finding": [0.9, 0.9], "Edema": [0.9, 0.1]}))
    assert calls.to_numpy().tolist() == [[False, True], [True, False]]


def test_a_later_format_is_refused(tmp_path):
    write_card(tmp_path, 3)
    with pytest.raises(InputError, match="Upgrade hilum"):
        ModelCard.read(tmp_path)
