"""The lexicon extractor, after Wu et al. (2020): terms, cues before and after, and anatomy as context."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from hilum.extraction.abbreviations import without_their_stops
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.extraction.rules.cues import Cues
from hilum.extraction.traits import Traits, traits_of
from hilum.ontology import Concept, Linker, sizes_in

_PHRASE_ENDS = frozenset([",", ":", "/", "(", "and", "or", "with", "nor"])
_PREPOSITIONS = frozenset(["in", "at", "of", "on", "over", "within"])
_ANATOMY, _ADJECTIVE = EntityType.ANATOMY, EntityType.ADJECTIVE


class LexiconExtractor:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker

    def extract(self, sentences: Sequence[str]) -> list[Extraction]:
        return [_Sentence(self._linker, text).extraction() for text in sentences]

    def fingerprint(self, sentence: str) -> None:
        return None


@dataclass(slots=True, eq=False)
class _Term:
    first: int  # words into the sentence
    stop: int
    traits: Traits
    phrase: int
    clause: int


_Owners = dict[_Term, list[_Term]]


class _Sentence:
    def __init__(self, linker: Linker, text: str) -> None:
        self.linker = linker
        self.text, words, self.edges, found = linker.lexicon.scan(text)
        self.words = without_their_stops(list(map(str.lower, words)))
        self.cues = cues = Cues(self.words)
        terms = [(first, stop, traits_of(linker, concepts, stop - first > 1)) for first, stop, concepts in found]
        if sizes := self._sizes():
            terms = sorted(terms + sizes, key=lambda term: term[0])
        ends = {position for position, word in enumerate(self.words) if word in _PHRASE_ENDS}
        clauses = []
        for cue in cues.all:
            terms = [term for term in terms if term[0] != cue.first + 1] if "past_moves" in cue.roles else terms
            if cue.ends_phrase:
                ends.add(cue.first)
            if "breaks" in cue.roles:
                clauses.append(cue.first)
        phrases = sorted(ends.difference(*[range(first + 1, stop) for first, stop, _ in terms if stop - first > 1]))
        self.terms = [_Term(*own, bisect_right(phrases, own[0]), bisect_right(clauses, own[0])) for own in terms]

    def _sizes(self) -> list[tuple[int, int, Traits]]:
        return [
            (
                (bisect_right(self.edges, size.start()) - 1) // 2,
                (bisect_right(self.edges, size.end() - 1) + 1) // 2,
                traits_of(self.linker, (), False),
            )
            for size in sizes_in(self.text)
            if not {"previously", "from", "was"} & set(self.text[max(0, size.start() - 14) : size.start()].split())
        ]

    def extraction(self) -> Extraction:
        possible = [term for term in self.terms if term.traits.may_be_head and self._may_be_feature(term)]
        # A word such as "enlarged" is a feature only where it forms a disorder; the rest then attach anew.
        owners = self._attach(possible)
        features = [feature for feature in possible if self._forms_disorder(feature, owners)]
        owners = owners if len(features) == len(possible) else self._attach(features)
        certainties, entities, position = self._certainties(features), list[Entity](), {}
        for term in self.terms:
            certainty, type_ = certainties.get(term), term.traits.as_context
            if certainty or owners.get(term) or (term in owners and type_ is not _ADJECTIVE):
                position[term], start, end = len(entities), self.edges[2 * term.first], self.edges[2 * term.stop - 1]
                entities.append(Entity(EntityType.FEATURE if certainty else type_, start, end, certainty))
        pairs = [(term, owner) for term, own in owners.items() for owner in own] + self._suggestions(features)
        return Extraction(
            self.text, tuple(entities), tuple(sorted([Relation(position[a], position[b]) for a, b in pairs]))
        )

    def _may_be_feature(self, term: _Term) -> bool:
        traits = term.traits
        if not traits.denies and not traits.stands_alone:
            around = (
                c for c in self.cues.all if c.first <= term.first < c.stop and c.stop - c.first > term.stop - term.first
            )
            if any(cue.before or cue.after for cue in around):
                return False
        if traits.refers_back:
            return self._refers_back(term)
        if traits.only_head and not traits.denies:
            return True
        nouns = [
            other for other in self.terms if other.traits.is_noun and other.phrase == term.phrase and other is not term
        ]
        if traits.denies:  # "central" and "normal" may describe a thing: "central congestion"
            return not any(other.first >= term.stop or not traits.only_head for other in nouns)
        return not nouns

    def _refers_back(self, term: _Term) -> bool:
        word, following = self.words[term.first], "".join(self.words[term.stop : term.stop + 1])
        if word == "none":
            return following in ("on", "at", "in")
        if word in ("this", "it", "these"):
            is_subject = following in ("is", "has", "may", "could", "should", "likely")
            return term.first == 0 and "to" not in self.words[:6] and is_subject
        named = any(other.traits.stands_alone for other in self.terms if other.first < term.first)
        return not named and any(concept.id == "tip" for concept in term.traits.concepts)

    def _attach(self, features: list[_Term]) -> _Owners:
        """The features that each other term describes."""
        owners = {t: self._owners(t, features) for t in self.terms if not t.traits.only_head and t not in features}
        sites = [term for term in owners if term.traits.as_context is _ANATOMY]
        # "The aorta is tortuous and calcified": a word that needs a site borrows its neighbour's.
        for feature in features if sites else ():
            needs_site = not feature.traits.is_noun or self.words[feature.stop - 1].endswith(("ous", "ed"))
            if needs_site and not any(feature in owners[site] for site in sites):
                near = [site for site in sites if site.clause == feature.clause]
                nearest = min(near, key=lambda site: abs(site.first - feature.first), default=None)
                for site in (site for site in near if nearest and site.phrase == nearest.phrase):
                    owners[site].append(feature)
        return owners

    def _owners(self, term: _Term, features: list[_Term]) -> list[_Term]:
        type_ = term.traits.as_context
        if type_ is _ANATOMY and self.cues.between(term.first - 3, term.first, "landmarks"):
            return []
        clause = [feature for feature in features if feature.clause == term.clause]
        if len(clause) == 1 and clause[0].first != term.first:
            return clause
        phrase, is_site = [feature for feature in clause if feature.phrase == term.phrase], type_ is not _ADJECTIVE
        before = [feature for feature in phrase or clause if feature.first < term.first]
        after = [feature for feature in phrase or clause if feature.first > term.first]
        if phrase:
            if after and before and is_site and not _PREPOSITIONS.isdisjoint(self.words[before[-1].stop : term.first]):
                return before[-1:] + [feature for feature in after[:1] if not feature.traits.is_noun]
            return (after[:1] + [own for own in before if is_site and not own.traits.is_noun]) if after else before[-2:]
        if before and after:
            # "Heart and hila are normal" looks ahead; "opacity at the apex and base, no effusion" looks back.
            joined = after[0].phrase == term.phrase + 1 and self._joins(term, after[0])
            return after[:1] if joined or not after[0].traits.is_noun else before[-1:]
        return before[-1:] or after[:1] or [own for own in features if own.first < term.first and not is_site][-1:]

    def _joins(self, term: _Term, feature: _Term) -> bool:
        """Whether the term is the first of two that share a noun: "right and left effusions"."""
        return self.words[term.stop] in ("and", "or", "/") and term.stop + 1 < feature.first

    def _forms_disorder(self, feature: _Term, owners: _Owners) -> bool:
        if feature.traits.stands_alone or feature.traits.refers_back:
            return True
        context = frozenset[Concept]().union(*[term.traits.context for term, own in owners.items() if feature in own])
        if self.linker.unclassified in self.linker.compose(feature.traits.heads, context).disorders:
            stems = self.linker.lexicon.stems(" ".join(self.words[feature.first : feature.stop]))
            return any(stems <= self.linker.lexicon.stems(review.phrase) for review in self.linker.ontology.reviews)
        if feature.traits.needs_context and not context:  # "these findings" is nothing; "normal" is
            return feature.traits.denies or self.cues.between(0, feature.first, "absent before")
        return True

    def _certainties(self, features: list[_Term]) -> dict[_Term, Certainty]:
        ranges = [range(feature.first, feature.stop) for feature in features]
        openers = {term.first for term in self.terms if term.traits.opens_statement}
        certainties = {}
        for feature, words in zip(features, ranges, strict=True):
            certainty = self.cues.certainty(words, ranges, openers)
            if feature.traits.denies and certainty is not Certainty.HYPOTHETICAL:
                denied = self.words[max(0, feature.first - 1)] == "not"
                certainty = Certainty.PRESENT if denied else Certainty.ABSENT
            elif self.words[feature.first] == "none" or feature.traits.is_resolved:
                certainty = Certainty.ABSENT
            certainties[feature] = certainty
        # "Atelectasis or pneumonia" offers alternatives.
        for one, other in pairwise(features):
            near = other.phrase - one.phrase <= 3 and "or" in self.words[one.stop : other.first]
            if near and certainties[one] is certainties[other] is Certainty.PRESENT:
                certainties[one] = certainties[other] = Certainty.UNCERTAIN
        return certainties

    def _suggestions(self, features: list[_Term]) -> list[tuple[_Term, _Term]]:
        pairs: list[tuple[_Term, _Term]] = []
        source = None
        for one, other in pairwise(features):
            if self.cues.between(one.stop, other.first, "suggests"):
                source = one
            elif {"or", "versus", "vs", "/"}.isdisjoint(self.words[one.stop : other.first]):
                source = None
            pairs += [(source, other)] if source else []
        return pairs
