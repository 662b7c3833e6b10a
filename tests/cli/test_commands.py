"""What all commands share, and how options reach the API."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

import hilum
from hilum.api import results


def test_help_imports_no_pandas():
    program = "import sys; sys.modules['pandas'] = None; from hilum.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", program, "--help"], capture_output=True, text=True, check=True)
    assert "Turn chest X-ray reports into training labels." in result.stdout


@pytest.mark.parametrize("name", results.__all__)
def test_every_result_type_can_be_imported(name):
    assert getattr(results, name).__name__ == name


def test_a_named_option_of_train_wins_over_set(run, monkeypatch):
    received = {}

    def train(dataset, output, **keywords):
        received.update(keywords)
        return SimpleNamespace(is_main=False)

    monkeypatch.setitem(vars(hilum), "train", train)
    assignments = ["--set", "epochs=9", "--set", "size=64", "--set", "flip=true"]
    assert run("train", "dataset", "-o", "model", "--epochs", "2", *assignments).returncode == 0
    assert received["epochs"] == 2
    assert received["size"] == 64
    assert received["flip"] is True


@pytest.mark.parametrize("name", ["recipe", "dataset", "output", "cache", "on_progress"])
def test_set_refuses_what_is_no_value_of_a_recipe(run, name):
    assert f"'{name}' is not one" in run("train", "dataset", "-o", "model", "--set", f"{name}=x").stderr


@pytest.mark.slow
def test_a_task_of_one_case_says_so(run, site):
    made = run("tasks", "create", "t", "-w", "site", "--reader", "Ana", "--size", "1")
    assert "with 1 case." in made.stderr
