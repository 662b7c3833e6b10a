"""The BERT extractor: a fine-tuned encoder, run by ONNX Runtime, joined with the lexicon's spans."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hilum.errors import InputError
from hilum.extraction.cues import Cues
from hilum.extraction.encoding import Encoder, batches_of_one_length, padded
from hilum.extraction.lexicon import context_type
from hilum.extraction.model_files import NETWORK, SHIPPED_MODEL, TOKENIZER, check_model
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.extraction.sentences import MAX_WORDS
from hilum.ontology import WORD, Linker

_TYPES, _CERTAINTIES = list(EntityType), list(Certainty)
_OUTPUTS = ["tags", "certainties", "relations"]
_PIECES_A_BATCH = 1024

Scores = NDArray[np.float32]


class _Span(NamedTuple):
    first: int  # words into the sentence
    stop: int
    type: EntityType
    from_lexicon: bool = False


class BertExtractor:
    def __init__(self, linker: Linker, model: Path = SHIPPED_MODEL) -> None:
        check_model(model)
        self._linker = linker
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._encoder = Encoder(Tokenizer.from_file(str(model / TOKENIZER)))
            self._session = onnxruntime.InferenceSession(model / NETWORK, options, providers=["CPUExecutionProvider"])
        except Exception:  # neither library has an error class of its own for this
            raise InputError(f"The model in {model} is damaged. Copy it again.") from None

    def extract(self, sentences: Sequence[str]) -> list[Extraction]:
        words = [WORD.findall(sentence) for sentence in sentences]
        found = [Extraction(sentence, (), ()) for sentence in sentences]
        for batch, (tags, certainties, relations) in self._run(words, _OUTPUTS):
            for row, (position, best) in enumerate(zip(batch, tags.argmax(-1).tolist(), strict=True)):
                spans = self._with_terms(_spans(best[: len(words[position])]), words[position])
                found[position] = _extraction(sentences[position], spans, certainties[row], relations[row])
        return found

    def embed(self, phrases: Sequence[str]) -> Scores:
        """A unit vector for the meaning of each phrase."""
        words = [WORD.findall(phrase)[:MAX_WORDS] or ["_"] for phrase in phrases]
        vectors: dict[int, Scores] = {}
        for batch, (found,) in self._run(words, ["meaning"]):
            vectors.update(zip(batch, found / np.linalg.norm(found, axis=1, keepdims=True), strict=True))
        return np.stack([vectors[position] for position in range(len(phrases))])

    def _run(self, texts: list[list[str]], outputs: list[str]) -> Iterator[tuple[list[int], list[Scores]]]:
        """Batch by batch, the positions of the texts that have any words, and the network's outputs for them."""
        encoded = [self._encoder.encode(words) for words in texts]
        for batch in batches_of_one_length([len(pieces) for pieces, _ in encoded], pieces=_PIECES_A_BATCH):
            if batch := [position for position in batch if texts[position]]:
                pieces, firsts = zip(*(encoded[position] for position in batch), strict=True)
                yield batch, self._session.run(outputs, {"pieces": padded(pieces), "firsts": padded(firsts)})

    def fingerprint(self, sentence: str) -> str:
        return " ".join(f"{t.first}-{t.stop}{t.type[:2]}{only:d}" for t, only in self._terms(WORD.findall(sentence)))

    def _terms(self, words: list[str]) -> Iterator[tuple[_Span, bool]]:
        """The lexicon's spans, and whether each can only be a finding."""
        for term in self._linker.lexicon.find(words):
            heads = [concept.is_head for concept in term.concepts]
            if self._linker.stands_alone(term.concepts):
                yield _Span(term.first, term.stop, EntityType.FEATURE, from_lexicon=True), all(heads)
            elif not any(heads):
                yield _Span(term.first, term.stop, context_type(self._linker, term), from_lexicon=True), False

    def _with_terms(self, spans: list[_Span], words: list[str]) -> list[_Span]:
        """Add the terms that the network missed. It still gives their certainty and relations."""
        has_feature = any(span.type is EntityType.FEATURE for span in spans)
        for term, only_a_finding in self._terms(words):
            # "Calcified" may be an adjective, but not in a sentence that has nothing for it to describe.
            overrules = only_a_finding or (term.type is EntityType.FEATURE and not has_feature)
            touched = [span for span in spans if span.first < term.stop and term.first < span.stop]
            if not touched or (overrules and all(span.type is not EntityType.FEATURE for span in touched)):
                spans = sorted([term, *(part for span in spans for part in _outside(span, term.first, term.stop))])
        return spans


def _outside(span: _Span, first: int, stop: int) -> list[_Span]:
    parts = (span._replace(stop=min(span.stop, first)), span._replace(first=max(span.first, stop)))
    return [part for part in parts if part.first < part.stop]


def _spans(tags: list[int]) -> list[_Span]:
    spans: list[_Span] = []
    for position, tag in enumerate(tags):
        if tag:
            type_ = _TYPES[(tag - 1) // 2]
            if tag % 2 == 0 and spans and spans[-1].stop == position and spans[-1].type is type_:
                spans[-1] = _Span(spans[-1].first, position + 1, type_)
            else:
                spans.append(_Span(position, position + 1, type_))
    return spans


def _certainties(text: str, spans: list[_Span], scores: Scores) -> dict[int, Certainty]:
    """Each feature's certainty. The cues settle whether it is hypothetical where the network is known to be weak."""
    features = {n: range(span.first, span.stop) for n, span in enumerate(spans) if span.type is EntityType.FEATURE}
    best, found = scores.argmax(-1).tolist() if features else [], {}
    for n, words in features.items():
        found[n] = _CERTAINTIES[best[n]]
        if spans[n].from_lexicon or found[n] is Certainty.HYPOTHETICAL:
            cues = Cues([word.lower() for word in WORD.findall(text)])
            cued = cues.certainty(words, list(features.values()), set())
            # It learnt certainty only for what it calls a feature, and takes any past tense for an earlier film's.
            missed_by_network = spans[n].from_lexicon and cued is Certainty.HYPOTHETICAL
            if missed_by_network or (found[n] is Certainty.HYPOTHETICAL and cues.shown_on_this_film(words)):
                found[n] = cued
    return found


def _extraction(text: str, spans: list[_Span], certainties: Scores, relations: Scores) -> Extraction:
    # Summing a span's scores over its words lets every word vote.
    member = np.zeros((len(spans), len(relations)), dtype=np.float32)
    for position, span in enumerate(spans):
        member[position, span.first : span.stop] = 1
    sure = _certainties(text, spans, member @ certainties)
    related = (member @ relations @ member.T > 0).tolist()
    features = [position for position, span in enumerate(spans) if span.type is EntityType.FEATURE]
    pairs = [
        (one, feature) for one in range(len(spans)) for feature in features if one != feature and related[one][feature]
    ]
    sources = {source for source, _ in pairs}
    optional = [n not in features and (s.type is EntityType.ADJECTIVE or s.from_lexicon) for n, s in enumerate(spans)]
    kept = [n for n in range(len(spans)) if n in sources or not optional[n]]
    places = [word.span() for word in WORD.finditer(text)]
    entities = tuple(
        Entity(
            spans[n].type,
            places[spans[n].first][0],
            places[spans[n].stop - 1][1],
            sure.get(n),
        )
        for n in kept
    )
    return Extraction(text, entities, tuple(Relation(kept.index(one), kept.index(feature)) for one, feature in pairs))
