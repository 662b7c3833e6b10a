"""What `import hilum` offers."""

import inspect

import pytest

import hilum
from hilum.curation import Curation
from hilum.review import ReviewSession, ReviewTasks
from hilum.studies import ReaderStudies
from hilum.workspace.accounts import Reviewers

CLASSES = ["Database", "HilumError", "Workspace"]
FUNCTIONS = [
    "caption", "diff", "evaluate", "explain", "findings", "finetune", "label", "load_dataset", "predict",
    "score", "score_captions", "train",
]  # fmt: skip
PARTS_OF_A_WORKSPACE = [Curation, ReaderStudies, Reviewers, ReviewSession, ReviewTasks]


def open_ended_parameters(function):
    """Those of the kinds `*arguments` and `**options`."""
    parameters = inspect.signature(function).parameters.values()
    kinds = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
    names = [f"{function.__qualname__}({parameter.name})" for parameter in parameters if parameter.kind in kinds]
    return [name for name in names if name != "train(recipe_values)"]  # a recipe's file says which values it has


def test_dir_lists_the_api():
    assert dir(hilum) == CLASSES + FUNCTIONS
    assert hilum.__all__ == CLASSES + FUNCTIONS


@pytest.mark.parametrize("name", CLASSES + FUNCTIONS)
def test_each_name_leads_to_something_documented(name):
    public = getattr(hilum, name)
    assert public.__name__ == name
    assert inspect.getdoc(public)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'lable'"):
        _ = hilum.lable


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_names_all_of_its_parameters(name):
    assert open_ended_parameters(getattr(hilum, name)) == []


@pytest.mark.parametrize("public_class", [hilum.Workspace, *PARTS_OF_A_WORKSPACE])
def test_a_method_names_all_of_its_parameters(public_class):
    open_ended = []
    for name, member in inspect.getmembers(public_class):
        is_method = inspect.isfunction(member) or inspect.ismethod(member)
        if is_method and not name.startswith("_"):
            open_ended += open_ended_parameters(member)
    assert open_ended == []
