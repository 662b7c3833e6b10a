"""Link by vector the findings that no term fits.

This runs after a report's status and its findings are settled, and only adds disorders to a finding that stays
unclassified as well. So a wrong guess cannot make a report normal, and reviewers are still asked about the phrase.
"""

from dataclasses import replace
from functools import lru_cache

from hilum.extraction import Certainty
from hilum.findings.attributes import Attributes
from hilum.findings.finding import Finding
from hilum.ontology import Concept, Kind, Link, Linker, Ontology
from hilum.ontology.vectors import PhraseVectors, Wording, shipped_vectors
from hilum.reports.parsing import Sentence

_KEPT = 25_000
_FEWEST_CHARACTERS = 5  # the spelling of an abbreviation says too little


class LearntLinks:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._attributes = Attributes(linker)
        self._linked = lru_cache(maxsize=_KEPT)(self._link_finding)

    def added_to(self, findings: list[tuple[Sentence, Finding]]) -> list[tuple[Sentence, Finding]]:
        """The same findings, less any whose learnt link a review excludes."""
        unknown = (self._linker.unclassified,)
        linked = [
            (sentence, self._linked(finding) if finding.link.disorders == unknown else finding)
            for sentence, finding in findings
        ]
        return [(sentence, finding) for sentence, finding in linked if finding]

    def _link_finding(self, finding: Finding) -> Finding | None:
        mention = finding.mention
        # A denial would give a 0, which is a claim that something is normal.
        if finding.certainty is Certainty.ABSENT or not is_guessable(self._linker, mention.feature):
            return finding
        if self._linker.is_kept_unclassified(mention.feature, mention.phrases):
            return finding
        context = finding.link.stated_sites.union(finding.link.modifiers)
        guess = self._guess(Wording(mention.feature, mention.phrases, finding.sentence), context)
        if not guess:
            return finding
        link = self._reviewed(guess, mention.feature, mention.phrases)
        if not link:
            return None
        tip = self._attributes.tip(link.disorders, mention.description)
        details = self._attributes.of(
            link, mention.feature, mention.description, context, is_denied=False, tip=tip, cue=mention.cue
        )
        details = finding.details.completed_by(details)
        return replace(finding, link=link, details=details, copy_of=finding.copy_of or finding)

    def _guess(self, wording: Wording, context: frozenset[Concept]) -> Link | None:
        vectors = shipped_vectors()
        target, similarity = vectors.nearest(wording)
        if similarity < vectors.threshold or self._has_removed_term(wording.feature, target, vectors):
            return None
        link = compose_target(target, context, self._linker)
        return replace(link, similarity=similarity) if link else None

    def _has_removed_term(self, feature: str, target: str, vectors: PhraseVectors) -> bool:
        """Whether the phrase holds a term that the concept has lost since training, as by hl:notLabel."""
        concept = concept_of(target, self._linker.ontology)
        removed = set(vectors.terms_of(target)).difference(concept.terms if concept else (), [""])
        stems = self._linker.lexicon.stems
        return any(stems(term) <= stems(feature) for term in removed)

    def _reviewed(self, guess: Link, feature: str, phrases: tuple[str, ...]) -> Link | None:
        """A review of the phrase settles it. A merge moves the guess, which is still only a guess."""
        link = self._linker.reviewed(guess, feature, phrases)
        if not link:
            return None
        if link != self._linker.reviewed(guess, "", ()):
            return replace(link, similarity=None)
        return replace(link, disorders=tuple(dict.fromkeys([*link.disorders, self._linker.unclassified])))


def is_guessable(linker: Linker, feature: str) -> bool:
    """Whether it is unknown, and long enough to be judged by its spelling."""
    return len(feature) >= _FEWEST_CHARACTERS and is_unknown(linker, feature)


def is_unknown(linker: Linker, feature: str) -> bool:
    """Whether no term in it names a finding, and it has a word that is no site or modifier either."""
    heads, _ = linker.read(feature, ())
    if heads:
        return False
    scan = linker.lexicon.scan(feature)
    known = {position for term in scan.terms for position in range(term.first, term.stop)}
    return any(word.isalpha() for position, word in enumerate(scan.words) if position not in known)


def compose_target(target: str, context: frozenset[Concept], linker: Linker) -> Link | None:
    """None if the concept is gone, or with these sites and modifiers forms no disorder, or forms a mimic."""
    concept = concept_of(target, linker.ontology)
    if not concept:
        return None
    link = linker.compose(frozenset([concept]), context.union(concept.implies))
    # Only a disorder's own flags count. Those that it inherits change with decisions that may not relink this report.
    is_mimic = any("explainsAway" in disorder.flags for disorder in link.disorders)
    return None if is_mimic or linker.unclassified in link.disorders else link


def target_of(concept: Concept) -> str:
    return f"{concept.kind}:{concept.id}"


def concept_of(target: str, ontology: Ontology) -> Concept | None:
    kind, _, id_ = target.partition(":")
    return ontology.concepts.get((Kind(kind), id_))
