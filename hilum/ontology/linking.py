"""Link the words of a finding to disorders: read their concepts, compose those, and apply the reviews."""

from dataclasses import replace
from functools import lru_cache

from hilum.ontology.composition import NOTHING, Composer, Link
from hilum.ontology.concepts import Concept, Concepts, Kind, Ontology, Review
from hilum.ontology.lexicon import Lexicon, Meanings
from hilum.ontology.phrases import Phrases

_CACHED_FINDINGS = 100_000


class Linker:
    """Links findings to one ontology.

    A finding is given as `feature`, the words that name it, and `context`, the phrases of its sites and modifiers.
    `read` is the cached form of `_read`, and `compose` that of `Composer.compose`.
    """

    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.lexicon = Lexicon(ontology)
        composer = Composer(ontology)
        self.unclassified = composer.unclassified
        self.compose = lru_cache(maxsize=_CACHED_FINDINGS)(composer.compose)
        self.read = lru_cache(maxsize=_CACHED_FINDINGS)(self._read)
        self.phrases = Phrases(ontology, self.lexicon, self.unreviewed)
        concepts = ontology.concepts.values()
        side = ontology.concepts[Kind.MODIFIER, "side"]
        self.sides = frozenset(concept for concept in concepts if ontology.is_below(concept, side))
        self.landmarks = frozenset(landmark for concept in concepts for landmark in concept.measured_from)
        self._standalone_heads = {concept for concept in concepts if self._is_standalone_head(concept)}

    def stands_alone(self, concepts: Meanings) -> bool:
        """Whether a term with these meanings is a finding even with no site, as "effusion" is and "enlarged" is not."""
        return not self._standalone_heads.isdisjoint(concepts)

    def is_noun(self, feature: str) -> bool:
        """Whether the words keep to their default site, and so borrow none from the finding beside them."""
        terms = self.lexicon.concepts_in(feature)
        if not terms:
            return True
        return any(self.stands_alone(term) and not _borrows_site(term) for term in terms)

    def unreviewed(self, feature: str, context: tuple[str, ...]) -> Link:
        """What the words alone form."""
        return self.compose(*self.read(feature, context))

    def covers(self, review: Review, feature: str, context: tuple[str, ...]) -> bool:
        """Whether the finding has the review's phrase."""
        has_phrase = self.phrases.covers if review.is_exact else self._has_phrase
        return has_phrase(review.phrase, feature, context)

    def reviewed(self, link: Link, feature: str, context: tuple[str, ...]) -> Link | None:
        """The link once the reviews are applied in their order, or None if one of them excludes the finding."""
        for review in self.ontology.reviews:
            if review.source is self.unclassified and self._has_become_a_term(review, feature):
                review = replace(review, source=None)
            if review.source and review.source not in link.disorders:
                continue
            if review.phrase and not self.covers(review, feature, context):
                continue
            if review.site and review.site not in self.ontology.above(*link.sites):
                continue
            link = self._apply_review(review, link)
            if not link.disorders:
                return None
        return link

    def is_kept_unclassified(self, feature: str, context: tuple[str, ...]) -> bool:
        """Whether a review says that the phrase is right where it is, among the unknown ones."""
        keeping = [review for review in self.ontology.reviews if review.source is review.target is self.unclassified]
        return any(self.covers(review, feature, context) for review in keeping)

    def _is_standalone_head(self, concept: Concept) -> bool:
        if not concept.is_head or self.ontology.has_flag(concept, "needsContext"):
            return False
        if concept.kind is Kind.DISORDER:
            return True
        link_with_no_context = self.compose(frozenset([concept]), NOTHING)
        return self.unclassified not in link_with_no_context.disorders

    def _has_become_a_term(self, review: Review, feature: str) -> bool:
        """Whether reviewers' last word on an unknown phrase is about one that a later release has made a term."""
        stems = self.lexicon.stems(review.phrase)
        if review.is_exact:
            is_known = self.unclassified not in self.unreviewed(review.phrase, ()).disorders
        else:
            is_whole_feature = stems == self.lexicon.stems(feature)
            is_known = is_whole_feature and any(map(self.stands_alone, self.lexicon.concepts_in(feature)))
        if not is_known:
            return False
        of_this_phrase = [other for other in self.ontology.reviews if self.lexicon.stems(other.phrase) == stems]
        return review is of_this_phrase[-1]

    def _has_phrase(self, phrase: str, feature: str, context: tuple[str, ...]) -> bool:
        """Whether the finding has all of the phrase's words, and at least one of them in its feature."""
        phrase_stems = self.lexicon.stems(phrase)
        feature_stems = self.lexicon.stems(feature)
        if phrase_stems.isdisjoint(feature_stems):
            return False
        context_stems = [self.lexicon.stems(words) for words in context]
        return phrase_stems <= feature_stems.union(*context_stems)

    def _apply_review(self, review: Review, link: Link) -> Link:
        """The link with the review's target in place of its source. That may leave it with no disorder."""
        disorders: set[Concept] = set()
        plain = link.plain
        if review.source:
            disorders.update(link.disorders)
            disorders -= {review.source, self.unclassified}
        if review.target:
            context = link.stated_sites.union(link.modifiers)
            moved = self.compose(frozenset([review.target]), context)
            # The source may be a refinement of the target, and must not come back as such.
            refined_targets = [disorder for disorder in moved.disorders if disorder is not review.source]
            disorders.update(refined_targets or [review.target])
            plain |= moved.plain
        return replace(link, disorders=tuple(self.ontology.most_specific(disorders)), plain=plain, review=review)

    def _read(self, feature: str, context: tuple[str, ...]) -> tuple[Concepts, Concepts]:
        """The features or disorders that a span names, and the anatomy and modifiers that it and its context name."""
        feature_terms = self._feature_terms(feature)
        context_terms = [term for phrase in context for term in self.lexicon.concepts_in(phrase)]
        head_terms = self._head_terms(feature_terms, context_terms)
        heads = frozenset(concept for term in head_terms for concept in term if concept.is_head)
        # As the finding itself, "enlarged" is not a change, and "high" is not a malposition.
        describing_terms = [term for term in feature_terms if term not in head_terms or self.stands_alone(term)]
        describing_terms += context_terms
        sites_and_modifiers = frozenset(concept for term in describing_terms for concept in term if not concept.is_head)
        return heads, sites_and_modifiers

    def _feature_terms(self, feature: str) -> list[Meanings]:
        terms = self.lexicon.concepts_in(feature)
        if not any(map(_can_be_head, terms)):
            # The extractor has said that these words are a finding, which makes a looser match safe.
            near_terms = self.lexicon.near(feature)
            if any(map(self.stands_alone, near_terms)):
                return list(near_terms)
        return list(terms)

    def _head_terms(self, feature_terms: list[Meanings], context_terms: list[Meanings]) -> list[Meanings]:
        """The terms that name the finding itself."""
        candidates = [term for term in feature_terms if _can_be_head(term)]
        if not candidates:  # the extractor took "enlarged" for the adjective, and "nodes" for the feature
            return [term for term in context_terms if _can_be_head(term)]
        # In "calcified granuloma" the first word could be a finding, but is a modifier.
        head_terms = [term for term in candidates if _can_only_be_head(term)] or [candidates[-1]]
        if all(map(self._is_vague, head_terms)):  # "infectious process" is an infection
            head_terms += [term for term in feature_terms + context_terms if self.stands_alone(term)]
        return head_terms

    def _is_vague(self, term: Meanings) -> bool:
        return all(self.ontology.has_flag(concept, "needsContext") for concept in term if concept.is_head)


def _can_be_head(term: Meanings) -> bool:
    return any(concept.is_head for concept in term)


def _can_only_be_head(term: Meanings) -> bool:
    return all(concept.is_head for concept in term)


def _borrows_site(term: Meanings) -> bool:
    return any("borrowsSite" in concept.flags for concept in term)
