"""The true architectures, small and with no pretrained weights, on images with a planted pattern."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import radiograph
from PIL import Image

import hilum
from hilum.errors import InputError

pytestmark = pytest.mark.slow

TINY = {
    "recipe": "zhang2023",
    "backbone": "test_resnet",
    "pretrained": False,
    "size": 32,
    "batch": 16,
    "epochs": 4,
    "learning_rate": 3e-3,
    "mixed_precision": False,
}
TINY_QUICK = {"recipe": "quick", "backbone": "test_resnet", "pretrained": False}
LABELS = ["cavity", "cardiomegaly", "pleural_effusion"]


@pytest.fixture(scope="module")
def dataset(_pictured, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vision")
    site = hilum.Workspace(shutil.copytree(_pictured, folder / "site"))
    site.export(folder / "set", min_subjects=5)
    return folder / "set"


@pytest.fixture(scope="module")
def model(dataset):
    hilum.train(dataset, dataset.with_name("model"), **TINY)
    return dataset.with_name("model")


def cardiomegaly_auc(model, dataset):
    predictions = hilum.predict(model, dataset)
    scores = hilum.evaluate(predictions, dataset).scores
    return scores.set_index("label")["auc"]["cardiomegaly"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.mark.parametrize(("recipe", "options"), [
    ("quick", {"size": 56}),
    pytest.param(
        "zhang2023", {"size": 107, "folds": False, "epochs": 6, "batch": 12, "learning_rate": 1e-3},
        marks=pytest.mark.longest,
    ),
    ("wu2020", {"size": 32, "epochs": 2, "learning_rate": 1e-4}),
    pytest.param(
        "vgg16", {"size": 32, "epochs": 4, "batch": 42, "learning_rate": 3e-5, "optimizer": "adamw"},
        marks=pytest.mark.longest,
    ),
])  # fmt: skip
def test_each_architecture_learns_a_planted_pattern(dataset, tmp_path, recipe, options):
    trained = hilum.train(dataset, tmp_path / "model", recipe=recipe, pretrained=False, augment=False, **options)
    losses = trained.history.groupby("epoch")["loss"].mean()
    assert losses.iloc[-1] < losses.iloc[0]
    assert cardiomegaly_auc(tmp_path / "model", dataset) > 0.9


def test_a_hugging_face_encoder_learns_and_predicts_without_its_folder(dataset, tmp_path):
    from transformers import Dinov2Config, Dinov2Model

    config = Dinov2Config(hidden_size=16, num_hidden_layers=2, num_attention_heads=1, patch_size=4)
    Dinov2Model(config).save_pretrained(tmp_path / "encoder")
    hilum.train(dataset, tmp_path / "model", recipe="quick", backbone=tmp_path / "encoder", size=32, epochs=5)
    shutil.rmtree(tmp_path / "encoder")
    assert cardiomegaly_auc(tmp_path / "model", dataset) > 0.9


@pytest.mark.longest
def test_a_resumed_run_equals_an_unbroken_one(dataset, model, tmp_path):
    def interrupt(stage, share):
        if stage == "Training" and share > 0.33:  # in the middle of an epoch of the second fold
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hilum.train(dataset, tmp_path / "model", on_progress=interrupt, checkpoint_seconds=0, **TINY)
    with pytest.raises(InputError, match="another recipe"):
        hilum.train(dataset, tmp_path / "model", **TINY | {"seed": 1})
    shares = []
    hilum.train(dataset, tmp_path / "model", on_progress=lambda _, share: shares.append(share), **TINY)
    assert min(shares) > 0.33
    assert (tmp_path / "model" / "model.safetensors").read_bytes() == (model / "model.safetensors").read_bytes()
    with pytest.raises(InputError, match="already holds a model"):
        hilum.train(dataset, tmp_path / "model", **TINY)


@pytest.mark.longest
def test_two_processes_train_together(dataset, tmp_path):
    recipe = tmp_path / "r.toml"
    recipe.write_text(
        'extends = "quick"\nbackbone = "test_resnet"\npretrained = false\nsize = 32\nbatch = 16\nepochs = 3'
    )
    accelerate = Path(sys.executable).with_name("accelerate")
    launch = [accelerate, "launch", "--multi_gpu", "--num_processes", "2", "--main_process_port", str(free_port())]
    command = ["-m", "hilum", "train", dataset, "-o", tmp_path / "two", "--recipe", recipe]
    result = subprocess.run([*launch, *command], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("Trained r on 96 images") == 1, result.stderr

    # Each process sees half of a batch, so only shared gradients give what one process learns.
    hilum.train(dataset, tmp_path / "one", size=32, batch=16, epochs=3, **TINY_QUICK)
    by_one_process = pd.read_csv(tmp_path / "one" / "out_of_fold.csv")["cardiomegaly"]
    by_two_processes = pd.read_csv(tmp_path / "two" / "out_of_fold.csv")["cardiomegaly"]
    assert by_two_processes.tolist() == pytest.approx(by_one_process.tolist(), abs=1e-3)


def test_thresholds_and_suspects_never_see_the_test_split(dataset, model, site):
    labels = pd.read_csv(dataset / "labels.csv")
    held_out = pd.read_csv(model / "out_of_fold.csv")
    assert sorted(held_out["report_id"]) == sorted(labels["report_id"][labels["split"] != "test"])
    assert set(held_out["cavity_call"]) == {0}  # it has no positives
    task = site.review.create("s", readers=["Ana"], model=model, size=3)
    suspect_reports = pd.read_csv(model / "suspects.csv")["report_id"].unique().tolist()
    assert task.cases == suspect_reports[:3]


def test_a_model_is_not_tested_on_what_it_has_learnt(dataset, model, tmp_path):
    labels = shutil.copytree(dataset, tmp_path / "set") / "labels.csv"
    labels.write_text(labels.read_text().replace("validation", "test"))
    with pytest.raises(InputError, match="has learnt from 12 reports"):
        hilum.predict(model, tmp_path / "set")


def test_a_wrong_label_is_the_first_suspect(dataset, tmp_path):
    copy = shutil.copytree(dataset, tmp_path / "set")
    labels = pd.read_csv(copy / "labels.csv", dtype=str)
    wrong = labels.index[(labels["split"] == "train") & (labels["cardiomegaly"] == "1")][0]
    labels.loc[wrong, "cardiomegaly"] = "0"
    labels.to_csv(copy / "labels.csv", index=False)
    hilum.train(copy, tmp_path / "model", size=32, **TINY_QUICK)
    first_suspect = pd.read_csv(tmp_path / "model" / "suspects.csv").iloc[0]
    assert first_suspect["report_id"] == labels["report_id"][wrong]
    assert first_suspect["label"] == "cardiomegaly"


def test_predict_names_what_it_cannot_read_and_shows_where_it_looks(model, run):
    Path("films").mkdir()
    radiograph(900, spot=True).save("films/a.png")
    radiograph(901).save("films/b.png")
    Path("films/broken.png").write_text("words")
    result = run("predict", model, "films", "-o", "p.csv", "--grad-cam", "cam")
    assert "broken.png cannot be read as a PNG, JPEG or DICOM image" in result.stderr
    assert "have no row: 1" in result.stderr
    assert "never called: cavity" in result.stderr
    predictions = pd.read_csv("p.csv")
    calls = [f"{label}_call" for label in LABELS]
    assert list(predictions) == ["report_id", "image", *LABELS, *calls]
    assert predictions[["report_id", "cardiomegaly_call"]].to_numpy().tolist() == [["a", 1], ["b", 0]]
    assert Image.open("cam/00001_a_cardiomegaly.png").size == (512, 512)

    Path("list.csv").write_text("report_id,image\n007,films/a.png\n")
    alone = hilum.predict(model, "list.csv")
    assert alone["report_id"].item() == "007"
    assert alone["cardiomegaly"].item() == pytest.approx(predictions["cardiomegaly"][0], abs=1e-4)
    assert "None of the 1 images" in run("predict", model, "films/broken.png").stderr


def test_grad_cam_finds_the_planted_spot(dataset, tmp_path):
    import torch

    from hilum.vision.classifier import Classifier
    from hilum.vision.grad_cam import heat_maps
    from hilum.vision.model_files import ModelCard

    hilum.train(dataset, tmp_path / "model", size=64, **TINY_QUICK)
    classifier = Classifier.load(tmp_path / "model", ModelCard.read(tmp_path / "model"))
    image = torch.tensor(np.array(radiograph(900, spot=True)))[None] / 255
    (heat,) = heat_maps(classifier, image, [LABELS.index("cardiomegaly")])
    on_the_spot = heat[128:384, 64:256]
    far_from_the_spot = heat[:, 384:]
    assert on_the_spot.mean() > 2 * far_from_the_spot.mean()


@pytest.mark.parametrize(("options", "cause"), [
    ({"recipe": "quik"}, "Did you mean 'quick'"),
    ({"epoch": 3}, "Did you mean 'epochs'"),
    ({"epochs": 0}, "at least 1"),
    ({"flip": "yes"}, "must be like False"),
    ({"backbone": "resnet0"}, "Unknown backbone 'resnet0'"),
    ({"backbone": "inception_v4"}, "cannot take images of 32 pixels"),
    ({"views": "lateral"}, "no images to train on"),
])  # fmt: skip
def test_a_bad_recipe_is_refused_before_any_work(dataset, tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        hilum.train(dataset, tmp_path / "model", **TINY | options)
    assert not (tmp_path / "model").exists()
