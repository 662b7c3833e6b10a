"""RadGraph's labels for entities, and what they are in hilum."""

from enum import Enum, auto
from typing import NamedTuple

from hilum.extraction.records import Certainty
from hilum.ontology import Linker


class Category(Enum):
    ANATOMY = auto()
    OBSERVATION = auto()
    MEASUREMENT = auto()


class Label(NamedTuple):
    category: Category
    certainty: Certainty


ANATOMY_LABEL = "ANAT-DP"
LABEL_OF_CERTAINTY = {Certainty.PRESENT: "OBS-DP", Certainty.UNCERTAIN: "OBS-U", Certainty.ABSENT: "OBS-DA"}

_XL_CATEGORIES = {
    "anatomy": Category.ANATOMY,
    "observation": Category.OBSERVATION,
    "anatomy::measurement": Category.MEASUREMENT,
    "observation::measurement": Category.MEASUREMENT,
}
_XL_CERTAINTIES = {
    "definitely present": Certainty.PRESENT,
    "uncertain": Certainty.UNCERTAIN,
    "definitely absent": Certainty.ABSENT,
}
_FIRST_LABELS = {name: Label(Category.OBSERVATION, certainty) for certainty, name in LABEL_OF_CERTAINTY.items()}
_FIRST_LABELS[ANATOMY_LABEL] = Label(Category.ANATOMY, Certainty.PRESENT)


def parse_label(name: str) -> Label:
    """A label of the first RadGraph, such as "OBS-U", or of RadGraph-XL. Any other is a KeyError."""
    if name in _FIRST_LABELS:
        return _FIRST_LABELS[name]
    category, _, certainty = name.lower().rpartition("::")
    return Label(_XL_CATEGORIES[category], _XL_CERTAINTIES[certainty])


def means_normal(words: str, linker: Linker) -> bool:
    """Whether these are words of normality, which are present in RadGraph and absent in hilum."""
    heads, _ = linker.read(words, ())
    return any(linker.ontology.has_flag(head, "denies") for head in heads)
