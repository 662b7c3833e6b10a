"""The lexicon extractor, after Wu et al. (2020): terms, cues before and after, and anatomy as context."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from hilum.extraction.cues import Cues
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.ontology import SIZE, WORD, Kind, Linker, Match

_PHRASE_ENDS = frozenset([",", ":", "/", "(", "and", "or", "with", "nor"])
_STARTS_STATEMENT = frozenset(["small", "mild", "moderate", "severe", "left", "right", "bilateral", "unchanged"])


def context_type(linker: Linker, match: Match) -> EntityType:
    """The type of a term that is not the feature."""
    if any(linker.is_side(concept) for concept in match.concepts):
        return EntityType.LOCATION if match.stop - match.first == 1 else EntityType.ANATOMY
    return EntityType.ANATOMY if any(c.kind is Kind.ANATOMY for c in match.concepts) else EntityType.ADJECTIVE


class LexiconExtractor:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker

    def extract(self, sentences: Sequence[str]) -> list[Extraction]:
        return [_Sentence(self._linker, text).extraction() for text in sentences]

    def fingerprint(self, sentence: str) -> None:
        return None


class _Sentence:
    def __init__(self, linker: Linker, text: str) -> None:
        self.linker, self.text = linker, text
        self.spans = [word.span() for word in WORD.finditer(text)]
        self.words = [text[start:end].lower() for start, end in self.spans]
        self.cues = Cues(self.words)
        terms = sorted(linker.lexicon.find(self.words) + self._sizes(), key=lambda term: term.first)
        self.terms = [term for term in terms if not self.cues.between(term.first - 1, term.first, "past_moves")]
        ends = {position for position, word in enumerate(self.words) if word in _PHRASE_ENDS}
        ends |= {cue.first for cue in self.cues.all if cue.ends_phrase}
        inside = {position for term in self.terms for position in range(term.first + 1, term.stop)}
        self._phrase_starts = sorted(ends - inside)
        self._clause_starts = [cue.first for cue in self.cues.all if "breaks" in cue.roles]

    def _sizes(self) -> list[Match]:
        starts = [start for start, _ in self.spans]
        return [
            Match(bisect_right(starts, size.start()) - 1, bisect_right(starts, size.end() - 1), ())
            for size in SIZE.finditer(self.text)
            if not {"previously", "from", "was"} & set(self.text[max(0, size.start() - 14) : size.start()].split())
        ]

    def phrase(self, term: Match) -> int:
        return bisect_right(self._phrase_starts, term.first)

    def clause(self, term: Match) -> int:
        return bisect_right(self._clause_starts, term.first)

    def extraction(self) -> Extraction:
        features = [term for term in self.terms if self._may_be_feature(term)]
        # A word such as "enlarged" is a feature only where it forms a disorder; the rest then attach anew.
        owners = self._attach(features)
        features = [feature for feature in features if self._forms_disorder(feature, owners)]
        owners = self._attach(features)
        certainties = self._certainties(features)
        kept = [term for term in self.terms if term in certainties or self._is_entity(term, owners)]
        position = {term: index for index, term in enumerate(kept)}
        entities = tuple(
            Entity(
                EntityType.FEATURE if term in certainties else context_type(self.linker, term),
                self.spans[term.first][0],
                self.spans[term.stop - 1][1],
                certainties.get(term),
            )
            for term in kept
        )
        pairs = [(term, owner) for term, own in owners.items() for owner in own] + self._suggestions(features)
        return Extraction(self.text, entities, tuple(sorted(Relation(position[a], position[b]) for a, b in pairs)))

    def _is_entity(self, term: Match, owners: dict[Match, list[Match]]) -> bool:
        return bool(owners.get(term)) or (term in owners and context_type(self.linker, term) != EntityType.ADJECTIVE)

    def _has_flag(self, term: Match, flag: str) -> bool:
        return any(self.linker.ontology.has_flag(concept, flag) for concept in term.concepts)

    def _may_be_feature(self, term: Match) -> bool:
        if not any(concept.is_head for concept in term.concepts):
            return False
        hedges = (cue for cue in self.cues.all if cue.gives("before") or cue.gives("after"))
        in_cue = any(c.first <= term.first < c.stop and c.stop - c.first > term.stop - term.first for c in hedges)
        if in_cue and not self._has_flag(term, "denies") and not self.linker.stands_alone(term.concepts):
            return False
        nouns = [
            other
            for other in self.terms
            if other is not term and self.phrase(other) == self.phrase(term) and self._is_noun(other)
        ]
        if any(concept.refers_to for concept in term.concepts):
            return self._refers_back(term)
        if self._has_flag(term, "denies"):  # "central" and "normal" may describe a thing: "central congestion"
            is_adjective_too = not all(concept.is_head for concept in term.concepts)
            return not any(other.first >= term.stop or is_adjective_too for other in nouns)
        return not nouns or all(concept.is_head for concept in term.concepts)

    def _is_noun(self, term: Match) -> bool:
        """Whether the term can only be a finding, and can take adjectives."""
        only_head = bool(term.concepts) and all(concept.is_head for concept in term.concepts)
        if not only_head or self._has_flag(term, "denies") or any(concept.refers_to for concept in term.concepts):
            return False
        return self.linker.stands_alone(term.concepts) or self._has_flag(term, "needsContext")

    def _refers_back(self, term: Match) -> bool:
        word, following = self.words[term.first], self.words[term.stop : term.stop + 1]
        if word == "none":
            return following in (["on"], ["at"], ["in"])
        named = any(self.linker.stands_alone(other.concepts) for other in self.terms if other.first < term.first)
        if word in ("this", "it", "these"):
            return (
                term.first == 0
                and "to" not in self.words[:6]
                and following in (["is"], ["has"], ["may"], ["could"], ["should"], ["likely"])
            )
        return not named and any(concept.id == "tip" for concept in term.concepts)

    def _attach(self, features: list[Match]) -> dict[Match, list[Match]]:
        """The features that each other term describes."""
        others = [
            t for t in self.terms if t not in features and not (t.concepts and all(c.is_head for c in t.concepts))
        ]
        owners = {term: self._owners(term, features) for term in others}
        sites = [term for term in others if context_type(self.linker, term) is EntityType.ANATOMY]
        # "The aorta is tortuous and calcified": a word that needs a site borrows its neighbour's.
        for feature in features:
            placed = any(feature in owners[site] for site in sites)
            if not placed and (not self._is_noun(feature) or self.words[feature.stop - 1].endswith(("ous", "ed"))):
                near = [site for site in sites if self.clause(site) == self.clause(feature)]
                nearest = min(near, key=lambda site: abs(site.first - feature.first), default=None)
                for site in (site for site in near if nearest and self.phrase(site) == self.phrase(nearest)):
                    owners[site].append(feature)
        return owners

    def _owners(self, term: Match, features: list[Match]) -> list[Match]:
        if context_type(self.linker, term) is EntityType.ANATOMY and self.cues.between(
            term.first - 3, term.first, "landmarks"
        ):
            return []
        clause = [feature for feature in features if self.clause(feature) == self.clause(term)]
        phrase = [feature for feature in clause if self.phrase(feature) == self.phrase(term)]
        before = [feature for feature in phrase or clause if feature.first < term.first]
        after = [feature for feature in phrase or clause if feature.first > term.first]
        if phrase:
            is_site = context_type(self.linker, term) is not EntityType.ADJECTIVE
            if after and before and is_site and self._follows_preposition(before[-1], term):
                return before[-1:] + [feature for feature in after[:1] if not self._is_noun(feature)]
            return (after[:1] + [f for f in before if is_site and not self._is_noun(f)]) if after else before[-2:]
        if before and after:
            # "Heart and hila are normal" looks ahead; "opacity at the apex and base, no effusion" looks back.
            joined = self.phrase(after[0]) == self.phrase(term) + 1 and self._joins(term, after[0])
            return after[:1] if joined or not self._is_noun(after[0]) else before[-1:]
        return (
            before[-1:] or after[:1] or [f for f in features if f.first < term.first and not self._is_site(term)][-1:]
        )

    def _is_site(self, term: Match) -> bool:
        return context_type(self.linker, term) is not EntityType.ADJECTIVE

    def _follows_preposition(self, feature: Match, term: Match) -> bool:
        return not {"in", "at", "of", "on", "over", "within"}.isdisjoint(self.words[feature.stop : term.first])

    def _joins(self, term: Match, feature: Match) -> bool:
        """Whether the term is the first of two that share a noun: "right and left effusions"."""
        return self.words[term.stop] in ("and", "or", "/") and term.stop + 1 < feature.first

    def _forms_disorder(self, feature: Match, owners: dict[Match, list[Match]]) -> bool:
        if self.linker.stands_alone(feature.concepts) or any(concept.refers_to for concept in feature.concepts):
            return True
        context = frozenset(c for term, own in owners.items() if feature in own for c in term.concepts if not c.is_head)
        link = self.linker.compose(frozenset(concept for concept in feature.concepts if concept.is_head), context)
        if self.linker.unclassified in link.disorders:
            stems = self.linker.lexicon.stems(" ".join(self.words[feature.first : feature.stop]))
            return any(stems <= self.linker.lexicon.stems(review.phrase) for review in self.linker.ontology.reviews)
        if self._has_flag(feature, "needsContext") and not context:  # "these findings" is nothing; "normal" is
            return self._has_flag(feature, "denies") or self.cues.between(0, feature.first, "absent before")
        return True

    def _certainties(self, features: list[Match]) -> dict[Match, Certainty]:
        ranges = [range(feature.first, feature.stop) for feature in features]
        openers = {term.first for term in self.terms if any(c.id in _STARTS_STATEMENT for c in term.concepts)}
        certainties = {}
        for feature, words in zip(features, ranges, strict=True):
            certainty = self.cues.certainty(words, ranges, openers)
            if self._has_flag(feature, "denies") and certainty is not Certainty.HYPOTHETICAL:
                denied = self.words[max(0, feature.first - 1)] == "not"
                certainty = Certainty.PRESENT if denied else Certainty.ABSENT
            elif self.words[feature.first] == "none" or self._is_resolved(feature):
                certainty = Certainty.ABSENT
            certainties[feature] = certainty
        # "Atelectasis or pneumonia" offers alternatives.
        for one, other in pairwise(features):
            near = self.phrase(other) - self.phrase(one) <= 3 and "or" in self.words[one.stop : other.first]
            if near and certainties[one] is certainties[other] is Certainty.PRESENT:
                certainties[one] = certainties[other] = Certainty.UNCERTAIN
        return certainties

    def _is_resolved(self, feature: Match) -> bool:
        return any(concept.kind is Kind.MODIFIER and concept.id == "resolved" for concept in feature.concepts)

    def _suggestions(self, features: list[Match]) -> list[tuple[Match, Match]]:
        pairs: list[tuple[Match, Match]] = []
        source = None
        for one, other in pairwise(features):
            if self.cues.between(one.stop, other.first, "suggests"):
                source = one
            elif {"or", "versus", "vs", "/"}.isdisjoint(self.words[one.stop : other.first]):
                source = None
            pairs += [(source, other)] if source else []
        return pairs
