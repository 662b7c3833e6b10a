"""Bring a DataFrame's cells and column names into the form in which hilum compares them."""

import re

import pandas as pd

_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS_AND_DIGITS = re.compile(r"[^\W_]+")


def plain_name(column: object) -> str:
    """A column's name without its case and punctuation: "Report ID" is `report_id`."""
    spaced = _CAMEL_CASE_BOUNDARY.sub(" ", str(column))
    return "_".join(_LETTERS_AND_DIGITS.findall(spaced.lower()))


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that has a name, as an index of ids does, becomes a column."""
    has_name = any(frame.index.names)
    if has_name and set(frame.columns).isdisjoint(frame.index.names):
        return frame.reset_index()
    return frame


def as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """The same table with text in every cell, "" for what is missing, and rows numbered from 1."""
    text = frame.astype(str).fillna("").rename(columns=str)
    for position, (_, values) in enumerate(frame.items()):
        # One missing value makes floats of a column of whole numbers, and the id 7 would become "7.0".
        if pd.api.types.is_float_dtype(values) and (values.dropna() % 1 == 0).all():
            text.isetitem(position, text.iloc[:, position].str.removesuffix(".0").array)
    return text.set_axis(range(1, len(text) + 1))
