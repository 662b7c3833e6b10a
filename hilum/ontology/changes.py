"""What a reviewer can decide about terms and clusters, and what that does to the ontology.

A cluster is a disorder. A change names phrases and concepts, never findings, so it outlives any model.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from rdflib import Graph

from hilum.errors import InputError
from hilum.ontology import triple_edits
from hilum.ontology.concepts import UNCLASSIFIED, Kind, Ontology
from hilum.ontology.phrases import without_organ

__all__ = ["UNCLASSIFIED", "Action", "Change", "apply_changes", "topic"]


class Action(StrEnum):
    """What a change does. The comments name the fields of `Change`."""

    ACCEPT = "accept"  # `phrases` are right in `cluster`
    MOVE = "move"  # from `cluster` to `target`
    EXCLUDE = "exclude"  # in `cluster`, they are no finding
    ADD = "add"  # to `target`, wherever they stand now
    REJECT = "reject"  # a suggestion for `target`
    SPLIT = "split"  # from `cluster` into a new one called `name`, below `target`
    MERGE = "merge"  # all of `cluster` into `target`
    RENAME = "rename"
    REPARENT = "reparent"  # `cluster` goes below `target`
    LABEL = "label"  # `cluster` becomes a label


_REQUIRED_FIELDS = {
    Action.ACCEPT: ("cluster", "phrases"),
    Action.MOVE: ("cluster", "phrases", "target"),
    Action.EXCLUDE: ("cluster", "phrases"),
    Action.ADD: ("phrases", "target"),
    Action.REJECT: ("phrases", "target"),
    Action.SPLIT: ("cluster", "phrases", "target", "name"),
    Action.MERGE: ("cluster", "target"),
    Action.RENAME: ("cluster", "name"),
    Action.REPARENT: ("cluster", "target"),
    Action.LABEL: ("cluster",),
}
_WORDING = {
    Action.ACCEPT: "Keep {phrases} in {cluster}",
    Action.MOVE: "Move {phrases}{site} from {cluster} to {target}",
    Action.EXCLUDE: "Exclude {phrases}{site} from {cluster}: it is not a finding",
    Action.ADD: "Add {phrases}{site} to {target}",
    Action.REJECT: "Do not add {phrases} to {target}",
    Action.SPLIT: "Move {phrases}{site} from {cluster} to a new cluster, {name}, under {target}",
    Action.MERGE: "Merge {cluster} into {target}",
    Action.RENAME: "Rename {original_name} to {name}",
    Action.REPARENT: "Put {cluster} under {target}",
    Action.LABEL: "Make {cluster} a label",
}
_MAX_CHARACTERS = 100  # of a term or a name
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """One decision about phrases or a cluster. Its action says which of the other fields it needs."""

    action: Action
    cluster: str | None = None
    target: str | None = None
    phrases: tuple[str, ...] = ()
    site: str | None = None  # an anatomical site; None is everywhere
    name: str | None = None
    new_terms: tuple[str, ...] = ()  # those of the phrases that the lexicon could not find when this was proposed
    # In format 1, a phrase covers every finding that holds its words, and a label of a merged cluster is left empty.
    format: int = 2

    @classmethod
    def from_content(cls, content: Mapping[str, Any]) -> "Change":
        """The change that `content()` stored."""
        fields = {"format": 1, **content}
        fields["phrases"] = tuple(content["phrases"])
        fields["new_terms"] = tuple(content["new_terms"])
        return cls(**fields)

    def __post_init__(self) -> None:
        object.__setattr__(self, "action", Action(self.action))

    def content(self) -> dict[str, Any]:
        """The change as JSON can hold it."""
        return asdict(self) | {"phrases": list(self.phrases), "new_terms": list(self.new_terms)}

    @property
    def new_id(self) -> str:
        """The id of the cluster that a split makes."""
        words = re.findall(r"\w+", (self.name or "").lower())
        return "_".join(words)

    @property
    def is_exact(self) -> bool:
        """Whether it covers only its whole phrases, each at its own organ."""
        return self.format > 1

    @property
    def adds_terms_everywhere(self) -> bool:
        """Whether its new terms belong to the target at any site. If not, they do so only in its phrases."""
        return not self.site and (self.action is Action.ADD or not self.is_exact)

    @property
    def home(self) -> str | None:
        """The cluster that its phrases are in afterwards, if any."""
        if self.action is Action.SPLIT:
            return self.new_id
        return self.cluster if self.action is Action.ACCEPT else self.target

    @property
    def edits_ontology(self) -> bool:
        if self.action in (Action.ACCEPT, Action.REJECT):  # of an unknown phrase, these overrule its learnt link
            return self.cluster == UNCLASSIFIED or bool(self.new_terms)
        return self.action is not Action.LABEL

    def topics(self) -> list[str]:
        """What it is about. Changes that share a topic compete with each other."""
        if not self.phrases:
            return [f"{self.action}:{self.cluster}"]
        clusters = {Action.ADD: [f"+{self.target}", UNCLASSIFIED], Action.REJECT: [f"+{self.target}"]}
        return [
            topic(each, phrase) for each in clusters.get(self.action, [str(self.cluster)]) for phrase in self.phrases
        ]

    def describe(self, ontology: Ontology) -> str:
        """The change as a sentence for reviewers."""
        site = f" at the {_name_of(ontology, Kind.ANATOMY, self.site)}" if self.site else ""
        if self.action is Action.ADD and self.new_terms and self.adds_terms_everywhere:
            site = ", at any site,"
        return _WORDING[self.action].format(
            phrases=", ".join(f"“{phrase}”" for phrase in self.phrases),
            site=site,
            cluster=_name_of(ontology, Kind.DISORDER, self.cluster),
            target=_name_of(ontology, Kind.DISORDER, self.target),
            original_name=(self.cluster or "").replace("_", " ").capitalize(),
            name=self.name,
        )

    def check(self, ontology: Ontology) -> None:
        """Raise an InputError unless the change is complete, and can be made to this ontology."""
        for field in _REQUIRED_FIELDS[self.action]:
            if not getattr(self, field):
                missing = "terms" if field == "phrases" else field
                raise InputError(f"To {self.action}, choose or type the {missing} first.")
        _check_exists(ontology, Kind.DISORDER, self.cluster)
        _check_exists(ontology, Kind.DISORDER, self.target)
        _check_exists(ontology, Kind.ANATOMY, self.site)
        for phrase in self.phrases:
            _check_wording(phrase)
        if self.name:
            _check_wording(self.name)
        if self.cluster == self.target and self.action is not Action.SPLIT:
            raise InputError("That is the same cluster. Choose another.")
        if self.action is Action.SPLIT and (Kind.DISORDER, self.new_id) in ontology.concepts:
            raise InputError("A cluster of that name exists. Move the terms there, or choose another name.")
        if self.action is Action.REPARENT:
            cluster = ontology.concepts[Kind.DISORDER, self.cluster or ""]
            parent = ontology.concepts[Kind.DISORDER, self.target or ""]
            if ontology.is_below(parent, cluster):
                raise InputError(f"{parent.name} is itself a kind of {cluster.name}. Choose another parent.")


def topic(cluster: str, phrase: str) -> str:
    """The topic of any change to this phrase in this cluster."""
    return f"{cluster}/{phrase}"


def _name_of(ontology: Ontology, kind: Kind, id_: str | None) -> str:
    """A concept's name, or its id if it is gone."""
    if not id_:
        return ""
    concept = ontology.concepts.get((kind, id_))
    return concept.name if concept else id_


def _check_exists(ontology: Ontology, kind: Kind, id_: str | None) -> None:
    if id_ and (kind, id_) not in ontology.concepts:
        raise InputError(f"Unknown {kind} '{id_}'. A colleague may have undone it; choose again.")


def _check_wording(text: str) -> None:
    if not _LETTER.search(text) or len(text) > _MAX_CHARACTERS:
        raise InputError(f"A term or a name needs letters, and at most {_MAX_CHARACTERS} characters.")


def apply_changes(graph: Graph, changes: Iterable[Change]) -> None:
    """Edit the ontology's triples, in order. A change whose cluster is gone, as after an undo, has no effect."""
    edits = [change for change in changes if change.edits_ontology]
    for order, change in enumerate(edits):
        named_ids = [id_ for id_ in (change.cluster, change.target) if id_]
        if all(triple_edits.has_disorder(graph, id_) for id_ in named_ids):
            _apply_change(graph, change, order)
    merged_ids = [change.cluster or "" for change in edits if change.action is Action.MERGE and change.is_exact]
    triple_edits.make_synonyms(graph, [id_ for id_ in merged_ids if triple_edits.is_merged(graph, id_)])


def _apply_change(graph: Graph, change: Change, order: int) -> None:
    cluster = change.cluster or UNCLASSIFIED
    target = change.target or UNCLASSIFIED
    match change.action:
        case Action.ACCEPT if cluster != UNCLASSIFIED:
            for term in change.new_terms:
                triple_edits.add_term(graph, cluster, term)
        case Action.ACCEPT | Action.REJECT:
            for phrase in change.new_terms or change.phrases:
                _add_review(graph, change, order, phrase, source=UNCLASSIFIED, target=UNCLASSIFIED)
        case Action.RENAME:
            triple_edits.rename(graph, cluster, change.name or "")
        case Action.REPARENT:
            triple_edits.set_parent(graph, cluster, target)
        case Action.MERGE:
            triple_edits.merge(graph, cluster, target)
            _move_phrases(graph, change, target, order)
        case Action.SPLIT:
            triple_edits.add_disorder(graph, change.new_id, change.name or "", parent_id=target)
            _move_phrases(graph, change, change.new_id, order)
        case _:
            _move_phrases(graph, change, target, order)


def _move_phrases(graph: Graph, change: Change, target: str, order: int) -> None:
    for term in change.new_terms:
        if change.adds_terms_everywhere:
            triple_edits.add_term(graph, target, term)
        else:
            triple_edits.add_term(graph, UNCLASSIFIED, without_organ(term) if change.is_exact else term)
    for phrase in change.phrases or [None]:
        # A new term is in its cluster only by a learnt link, which it loses on becoming a term.
        source = UNCLASSIFIED if change.cluster and phrase in change.new_terms else change.cluster
        _add_review(graph, change, order, phrase, source=source, target=target if change.target else None)


def _add_review(
    graph: Graph, change: Change, order: int, phrase: str | None, *, source: str | None, target: str | None
) -> None:
    triple_edits.add_review(
        graph, order, phrase, source_id=source, target_id=target, site_id=change.site, is_exact=change.is_exact
    )
