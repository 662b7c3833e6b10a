"""Pass a site's own labels through the guard, and learn from it what each needs of the reports."""

from typing import NamedTuple

import pandas as pd

from hilum.errors import QueryError, did_you_mean
from hilum.kg import Catalogue, Reach, Type, check_query
from hilum.labeling.label import Label
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.tables import FOLLOWS, report_schema
from hilum.ontology import Ontology

_WITH_VALUE = ({"report", "value"}, {"report", "value", "finding"})
_EXPECTED_TYPES = {"report": Type.TEXT, "finding": Type.TEXT, "value": Type.NUMBER}
_CONTRACT = (
    "A label returns f.id AS finding; or r.id AS report with 1, 0 or -1 AS value, and maybe a finding. "
    "For any other number, it needs the comment // numeric: max."
)
_NUMERIC_CONTRACT = "A numeric label returns r.id AS report with a finite number AS value, and maybe a finding."


class CheckedLabel(NamedTuple):
    label: Label
    cypher: str  # the text to run
    reach: Reach = Reach.REPORT
    details: frozenset[str] = frozenset()  # the reports' properties that its cells rest on
    uses_order: bool = False  # it may follow FOLLOWS


def check_label(label: Label, catalogue: Catalogue, *, embedded: bool) -> CheckedLabel:
    """A shipped label is trusted: a test has the guard confirm that it reads only its own report's findings."""
    if label.is_shipped:
        return CheckedLabel(label, label.cypher)
    try:
        checked = check_query(label.cypher, {}, catalogue, embedded=embedded)
    except QueryError as error:
        raise QueryError(f"{label.path}: {error}") from error
    _check_denied_by(label, catalogue)
    allowed_columns = _WITH_VALUE if label.is_numeric else (*_WITH_VALUE, {"finding"})
    keeps_contract = set(checked.columns) in allowed_columns and all(
        value.type in (_EXPECTED_TYPES[name], Type.UNKNOWN) for name, value in checked.columns.items()
    )
    if not keeps_contract:
        raise QueryError(f"{label.path}: {contract_of(label)}")

    # An id that is worked out, or taken from a column, may be that of any report.
    owner_column = "report" if "report" in checked.columns else "finding"
    reach = checked.reach if owner_column in checked.id_columns else Reach.EVERY_REPORT
    uses_order = FOLLOWS.type in checked.edge_types
    details = checked.report_properties
    if uses_order or "time" in details:
        details |= {"date", "time"}
    return CheckedLabel(label, checked.cypher, reach, details, uses_order)


def check_labels(label_set: LabelSet, ontology: Ontology, reports: pd.DataFrame) -> list[CheckedLabel]:
    """The site's own labels of a set, before any store is chosen."""
    site_labels = [label for label in label_set.labels if not label.is_shipped]
    if not site_labels:
        return []
    catalogue = Catalogue.of(ontology, report_schema(reports))
    return [check_label(label, catalogue, embedded=False) for label in site_labels]


def contract_of(label: Label) -> str:
    return _NUMERIC_CONTRACT if label.is_numeric else _CONTRACT


def _check_denied_by(label: Label, catalogue: Catalogue) -> None:
    disorders = catalogue.choices["Disorder", "id"]
    for disorder in label.denied_by:
        if disorder not in disorders:
            hint = did_you_mean(disorder, disorders)
            raise QueryError(f"{label.path}: denied_by names the unknown disorder '{disorder}'.{hint}")
