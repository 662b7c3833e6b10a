"""RadGraph's labels for entities, and what they are in hilum."""

from hilum.extraction.records import Certainty
from hilum.ontology import Linker

ANATOMY_LABEL = "ANAT-DP"
CERTAINTY_OF_LABEL = {"OBS-DP": Certainty.PRESENT, "OBS-U": Certainty.UNCERTAIN, "OBS-DA": Certainty.ABSENT}
LABEL_OF_CERTAINTY = {certainty: label for label, certainty in CERTAINTY_OF_LABEL.items()}


def means_normal(words: str, linker: Linker) -> bool:
    """Whether these are words of normality, which are present in RadGraph and absent in hilum."""
    heads, _ = linker.read(words, ())
    return any(linker.ontology.has_flag(head, "denies") for head in heads)
