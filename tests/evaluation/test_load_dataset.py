"""The options of `load_dataset`. tests/export/ loads real exports."""

from inspect import signature

from hilum.datasets import Dataset, load_dataset


def test_the_function_and_the_method_take_the_same_options():
    _path, *function_options = signature(load_dataset).parameters.values()
    _self, *method_options = signature(Dataset.load).parameters.values()
    assert function_options == method_options
