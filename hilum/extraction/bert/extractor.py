"""The BERT extractor. A small distilled network reads every sentence, and a larger one those that it doubts."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from hilum.extraction.abbreviations import without_their_stops
from hilum.extraction.bert.encoding import Encoder
from hilum.extraction.bert.model_files import NETWORK, SHIPPED_MODEL, SMALL_NETWORK, TOKENIZER, check_model, unloadable
from hilum.extraction.bert.runtime import HEADS, Runtime, Scores
from hilum.extraction.bert.spans import Span, spans_in, typed_terms
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.extraction.rules.cues import Cues
from hilum.extraction.sentences import MAX_WORDS
from hilum.ontology import WORD, Linker, Scan

_CERTAINTIES, _FEATURE = list(Certainty), EntityType.FEATURE
# The margins, in logits, from which the small network's decisions stand. A wrong certainty does the most harm.
_SURE_OF_CERTAINTY, _SURE_OF_FEATURE, _SURE_OF_RELATION = 3.0, 0.8, 0.3


class BertExtractor:
    def __init__(self, linker: Linker, model: Path = SHIPPED_MODEL, *, cascade: bool = True, threads: int = 0) -> None:
        check_model(model)
        self._linker, self._model, self._threads = linker, model, threads
        try:
            tokenizer = Tokenizer.from_file(str(model / TOKENIZER))
        except Exception as error:  # the library has no error class of its own for this
            raise unloadable(model / TOKENIZER, error) from error
        self._encoder = Encoder(tokenizer)
        self._small = Runtime(model / SMALL_NETWORK, threads) if cascade and (model / SMALL_NETWORK).exists() else None

    @cached_property
    def _large(self) -> Runtime:
        return Runtime(self._model / NETWORK, self._threads, one_by_one=True)

    def extract(self, sentences: Sequence[str]) -> list[Extraction]:
        scans = list(map(self._linker.lexicon.scan, sentences))
        found = dict(self._read(self._small, scans)) if self._small else {}
        if doubted := [scan for scan in scans if scan.text not in found or found[scan.text].margin < 1]:
            found.update(self._read(self._large, doubted))
        return [found.get(sentence) or Extraction(sentence, (), ()) for sentence in sentences]

    def embed(self, phrases: Sequence[str]) -> Scores:
        """A unit vector for the meaning of each phrase."""
        encoded = [self._encoder.encode(WORD.findall(phrase)[:MAX_WORDS] or ["_"]) for phrase in phrases]
        vectors: dict[int, Scores] = {}
        for batch, (found,) in self._large.run(encoded, ["meaning"]):
            vectors.update(zip(batch, found / np.linalg.norm(found, axis=1, keepdims=True), strict=True))
        return np.stack([vectors[position] for position in range(len(phrases))])

    def fingerprint(self, sentence: str) -> str:
        terms = typed_terms(self._linker.lexicon.scan(sentence).terms, self._linker)
        return " ".join([f"{first}-{stop}{type_[:2]}{only:d}" for first, stop, type_, only in terms])

    def _read(self, network: Runtime, scans: list[Scan]) -> Iterator[tuple[str, Extraction]]:
        for batch, (tags, certainties, relations) in network.run(
            [self._encoder.encode(without_their_stops(s.words)) for s in scans], HEADS
        ):
            chosen = [scans[position] for position in batch]
            spans = [
                spans_in(best, scan.words, scan.terms, self._linker)
                for scan, best in zip(chosen, tags.argmax(-1).tolist(), strict=True)
            ]
            decisions = _decide(chosen, spans, tags, certainties, relations)
            yield from ((own[0].text, _extraction(*own)) for own in zip(chosen, spans, *decisions, strict=True))


def _decide(
    scans: list[Scan], spans: list[list[Span]], tags: Scores, certainties: Scores, relations: Scores
) -> tuple[list[list[int]], list[list[tuple[int, int]]], list[float]]:
    """For each sentence of a batch: its spans' certainties, its related spans, and its closest decision's margin."""
    places = [(row, n, s.first, s.stop, s.type is _FEATURE) for row, own in enumerate(spans) for n, s in enumerate(own)]
    row, number, first, stop, feature = np.array(places, np.int64).reshape(-1, 5).T
    words = np.arange(tags.shape[1])
    # A span's scores are the mean of its words', which lets every word vote.
    member = np.zeros((len(spans), max(1, *map(len, spans)), len(words)), np.float32)
    member[row, number] = ((first[:, None] <= words) & (words < stop[:, None])) / (stop - first)[:, None]
    is_span, is_feature = np.asarray(member.any(-1)), np.zeros(member.shape[:2], bool)
    is_feature[row, number] = feature
    sure, related = member @ certainties, member @ relations @ member.transpose(0, 2, 1)
    may_relate = is_span[:, :, None] & is_feature[:, None] & ~np.eye(member.shape[1], dtype=bool)

    pairs: list[list[tuple[int, int]]] = [[] for _ in spans]
    for own, source, target in np.argwhere(may_relate & (related > 0)).tolist():
        pairs[own].append((source, target))
    ranked, is_word = np.sort(sure, -1), words < np.array([len(scan.words) for scan in scans])[:, None]
    feature_or_not = np.maximum(tags[..., 1], tags[..., 2]) - np.maximum(tags[..., 0], tags[..., 3:].max(-1))
    margins = [
        (ranked[..., -1] - ranked[..., -2]).min(1, where=is_feature, initial=np.inf) / _SURE_OF_CERTAINTY,
        np.abs(feature_or_not).min(1, where=is_word, initial=np.inf) / _SURE_OF_FEATURE,
        np.abs(related).min((1, 2), where=may_relate, initial=np.inf) / _SURE_OF_RELATION,
    ]
    return sure.argmax(-1).tolist(), pairs, np.min(margins, axis=0).tolist()


def _certainty(scan: Scan, spans: list[Span], span: Span, found: Certainty) -> Certainty:
    """The cues settle whether a feature is hypothetical where the network is known to be weak."""
    if not span.from_lexicon and found is not Certainty.HYPOTHETICAL:
        return found
    words, cues = range(span.first, span.stop), Cues([word.lower() for word in scan.words])
    cued = cues.certainty(words, [range(own.first, own.stop) for own in spans if own.type is _FEATURE], set())
    # It learnt certainty only for what it calls a feature, and takes any past tense for an earlier film's.
    missed_by_network = span.from_lexicon and cued is Certainty.HYPOTHETICAL
    return cued if missed_by_network or (found is Certainty.HYPOTHETICAL and cues.shown_on_this_film(words)) else found


def _extraction(
    scan: Scan, spans: list[Span], certainties: list[int], pairs: list[tuple[int, int]], margin: float
) -> Extraction:
    sources, entities, position = {source for source, _ in pairs}, list[Entity](), {}
    for n, span in enumerate(spans):
        first, stop, type_, from_lexicon = span
        if type_ is _FEATURE or n in sources or not (from_lexicon or type_ is EntityType.ADJECTIVE):
            certainty = _certainty(scan, spans, span, _CERTAINTIES[certainties[n]]) if type_ is _FEATURE else None
            position[n] = len(entities)
            entities.append(Entity(type_, scan.edges[2 * first], scan.edges[2 * stop - 1], certainty))
    relations = [Relation(position[source], position[feature]) for source, feature in pairs]
    return Extraction(scan.text, tuple(entities), tuple(relations), margin)
