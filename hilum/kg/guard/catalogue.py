"""What the guard knows of one graph."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import pyarrow as pa

from hilum.errors import QueryError, did_you_mean, some
from hilum.kg.guard.values import ONLY_FLOAT, ONLY_INT, TYPE_OF, Value, either
from hilum.kg.schema import CHOICES, CONCEPT_LABELS, EDGE_TYPES, is_never_null, node_properties
from hilum.ontology import Ontology

_PROPERTIES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Catalogue:
    """The properties of each kind of node and relationship in one graph, and the values that some can take."""

    properties: Mapping[str, Mapping[str, pa.DataType]]  # by node label or relationship type, then by name
    choices: Mapping[tuple[str, str], Collection[str]] = field(repr=False)  # by node label and property

    @classmethod
    def of(cls, ontology: Ontology, reports: pa.Schema, sexes: Collection[str] | None = None) -> "Catalogue":
        """The catalogue of a graph with this ontology, whose reports have these columns and, if known, sexes."""
        choices: dict[tuple[str, str], Collection[str]] = dict(CHOICES)
        for kind, label in CONCEPT_LABELS.items():
            choices[label, "id"] = {concept.id for concept in ontology.of_kind(kind)}
        choices["Finding", "site"] = choices["Finding", "tip_site"] = choices["Anatomy", "id"]
        if sexes is not None:
            choices["Report", "sex"] = {"F", "M", *sexes} - {""}
        return cls(properties=node_properties(reports) | EDGE_TYPES, choices=choices)

    def property_of(self, owner: Value, name: str) -> Value:
        """The value of a property of a node or relationship, which may have any of several labels."""
        labels = sorted(label for label in owner.labels if name in self.properties[label])
        if not labels:
            raise self._unknown_property(owner, name)
        arrow_types = [self.properties[label][name] for label in labels]
        common_type = either([Value(TYPE_OF[arrow_type]) for arrow_type in arrow_types]).type
        is_always_set = all(is_never_null(label, name) for label in owner.labels)
        return Value(
            common_type,
            nullable=owner.nullable or not is_always_set,
            choices=self._choices_of(labels, name),
            number_types=ONLY_FLOAT if arrow_types[0] == pa.float64() else ONLY_INT,
            name=f"{' or '.join(labels)}.{name}",
        )

    def _choices_of(self, labels: list[str], name: str) -> set[str] | None:
        """All that the property can hold, or None if under one of the labels it can hold anything."""
        choices: set[str] = set()
        for label in labels:
            if (label, name) not in self.choices:
                return None
            choices.update(self.choices[label, name])
        return choices

    def _unknown_property(self, owner: Value, name: str) -> QueryError:
        known = {known_name for label in owner.labels for known_name in self.properties[label]}
        listing = some(sorted(known), _PROPERTIES_SHOWN) or "none"
        hint = did_you_mean(name, known) or f" It has {listing}."
        return QueryError(f"{' or '.join(sorted(owner.labels))} has no property '{name}'.{hint}")
