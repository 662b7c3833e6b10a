"""`hilum.explain()`. The `explain` command runs the same code."""

from collections.abc import Sequence
from pathlib import Path

from hilum.api.labeling import choose_label_set, choose_labeler
from hilum.explaining import Explanation, explain_given
from hilum.labeling import DEFAULT_SET
from hilum.reports import read_reports
from hilum.workspace import Storage


def explain(
    text: str | Path,
    *,
    labels: str | Path = DEFAULT_SET,
    workspace: str | Path | None = None,
    extractor: str | None = None,
    model: str | Path | None = None,
    exams: str | None = None,
    sections: str | Sequence[str] | None = None,
) -> Explanation:
    """Explain each step from a report's text to the cells that `label` gives it.

    For a report that a workspace holds, use `Workspace.explain`.

    Args:
        text: One report, or the `Path` of a file that holds one.
        labels: The name of a label set, or a folder of .cypher files.
        workspace: Use this workspace's terms, labels and model.
        extractor: "bert" or "lexicon". By default the workspace's, or else "bert".
        model: A folder that `finetune` wrote.
        exams: "chest-xray", the default, gives other examinations no cells. "any" labels them all the same.
        sections: Label only these: "findings", "impression" or "addendum". By default, all three.

    Returns:
        The report's `status` with its `cause`; its `sentences`, with their entities and findings; its
        `recommendations`; its `cells`; and what was recognised but stayed `unlabeled`. `as_dict()` gives it for JSON.

    Example:
        >>> explanation = explain("Left pnemothorax. Hiatal hernia.", labels="chexpert")
        >>> pneumothorax, hernia = explanation.findings
        >>> pneumothorax.labels, pneumothorax.link.description
        ({'Pneumothorax': 1}, 'a term, with a typo corrected in “pnemothorax”')
        >>> [(phrase.text, phrase.description) for phrase in explanation.unlabeled]
        [('Hiatal hernia', 'no label of chexpert asks for hiatal hernia')]
    """
    storage = Storage(Path(workspace)) if workspace else None
    label_set = choose_label_set(storage, labels)
    reports = read_reports(text, exams=exams, sections=sections)
    return explain_given(reports, choose_labeler(storage, extractor, model), label_set)
