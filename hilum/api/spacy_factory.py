"""`nlp.add_pipe("hilum")`. spaCy imports this file for every pipeline that it makes, so it imports little itself."""

from typing import TYPE_CHECKING

from spacy.language import Language

if TYPE_CHECKING:
    from hilum.api.spacy_component import HilumComponent


@Language.factory("hilum", assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    labels: str | None = None,
    workspace: str | None = None,
    extractor: str | None = None,
    model: str | None = None,
    exams: str | None = None,
    sections: list[str] | str | None = None,
) -> "HilumComponent":
    """Make the component. spaCy calls this with the pipe's `config`, whose keys mean what they do in `hilum.label`.

    Args:
        nlp: The pipeline. Any will do, since hilum reads a Doc's text and not its tokens.
        name: The pipe's name, which is also the key of its span group.
        labels: The name of a label set, or a folder of .cypher files. By default, "zhang2023".
        workspace: Use this workspace's terms, labels and model, as they are now.
        extractor: "bert" or "lexicon". By default the workspace's, or else "bert".
        model: A folder that `finetune` wrote.
        exams: "chest-xray", the default, gives other examinations no cells. "any" labels them all the same.
        sections: Label only these: "findings", "impression" or "addendum". By default, all three.

    Returns:
        A component that puts a span for each finding in `doc.spans[name]`. That group's `attrs` hold the report's
        "status", its "cells", and its "findings" by each span's `id_`.

    Example::

        nlp = spacy.blank("en")
        nlp.add_pipe("hilum", config={"labels": "chexpert"})
        nlp("No pneumothorax.").spans["hilum"].attrs["cells"]["Pneumothorax"]  # 0
    """
    from hilum.api.spacy_component import HilumComponent, Settings

    settings = Settings(
        labels=labels, workspace=workspace, extractor=extractor, model=model, exams=exams, sections=sections
    )
    return HilumComponent(name, settings)
