"""The BERT extractor. A small distilled network reads every sentence, and a larger one those that it doubts."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from hilum.errors import model_load_error
from hilum.extraction.abbreviations import without_abbreviation_stops
from hilum.extraction.bert.decisions import decide
from hilum.extraction.bert.encoding import STAND_IN_WORD, Encoder
from hilum.extraction.bert.entities import extraction_from
from hilum.extraction.bert.model_files import (
    NETWORK_FILE,
    SHIPPED_MODEL,
    SMALL_NETWORK_FILE,
    TOKENIZER_FILE,
    check_model,
)
from hilum.extraction.bert.runtime import HEADS, Runtime, Scores
from hilum.extraction.bert.spans import spans_in, typed_terms
from hilum.extraction.records import Extraction
from hilum.ontology import Linker, Scan
from hilum.words import MAX_WORDS, WORD

_DOUBTED_BELOW_MARGIN = 1


class BertExtractor:
    """Reads sentences with the networks of a model folder.

    Args:
        cascade: Let the small network read first, if the model has one. Otherwise the large one reads everything.
        threads: How many batches run at a time. 0 chooses by the machine's cores.
    """

    def __init__(self, linker: Linker, model: Path = SHIPPED_MODEL, *, cascade: bool = True, threads: int = 0) -> None:
        check_model(model)
        self._linker = linker
        self._model = model
        self._threads = threads
        try:
            tokenizer = Tokenizer.from_file(str(model / TOKENIZER_FILE))
        except Exception as error:  # the library has no error class of its own for this
            raise model_load_error(model / TOKENIZER_FILE, error) from error
        self._encoder = Encoder(tokenizer)
        self._small_network: Runtime | None = None
        if cascade and (model / SMALL_NETWORK_FILE).exists():
            self._small_network = Runtime(model / SMALL_NETWORK_FILE, threads)

    @cached_property
    def _large_network(self) -> Runtime:
        return Runtime(self._model / NETWORK_FILE, self._threads, one_by_one=True)

    def extract(self, sentences: Sequence[str]) -> list[Extraction]:
        """One extraction a sentence, which depends on that sentence alone."""
        scans = list(map(self._linker.lexicon.scan, sentences))
        found = self._read(self._small_network, scans) if self._small_network else {}
        doubted = [scan for scan in scans if scan.text not in found or found[scan.text].margin < _DOUBTED_BELOW_MARGIN]
        if doubted:
            found.update(self._read(self._large_network, doubted))
        # The networks skip a sentence that has no words.
        return [found.get(sentence) or Extraction(sentence, (), ()) for sentence in sentences]

    def embed(self, phrases: Sequence[str]) -> Scores:
        """A unit vector for the meaning of each phrase."""
        encoded = []
        for phrase in phrases:
            words = WORD.findall(phrase)[:MAX_WORDS]
            encoded.append(self._encoder.encode(words or [STAND_IN_WORD]))
        vectors: dict[int, Scores] = {}
        for batch, (meanings,) in self._large_network.run(encoded, ["meaning"]):
            unit_vectors = meanings / np.linalg.norm(meanings, axis=1, keepdims=True)
            vectors.update(zip(batch, unit_vectors, strict=True))
        return np.stack([vectors[position] for position in range(len(phrases))])

    def fingerprint(self, sentence: str) -> str:
        """All that the ontology adds to this sentence's extraction: the place and type of each term."""
        scan = self._linker.lexicon.scan(sentence)
        parts = []
        for first, stop, entity_type, only_a_finding in typed_terms(scan.terms, self._linker):
            parts.append(f"{first}-{stop}{entity_type[:2]}{only_a_finding:d}")
        return " ".join(parts)

    def _read(self, network: Runtime, scans: list[Scan]) -> dict[str, Extraction]:
        """One network's extractions, by sentence."""
        encoded = [self._encoder.encode(without_abbreviation_stops(scan.words)) for scan in scans]
        found = {}
        for batch, (tags, certainties, relations) in network.run(encoded, HEADS):
            batch_scans = [scans[position] for position in batch]
            spans = []
            for scan, best_tags in zip(batch_scans, tags.argmax(-1).tolist(), strict=True):
                spans.append(spans_in(best_tags, scan.words, scan.terms, self._linker))
            word_counts = [len(scan.words) for scan in batch_scans]
            decisions = decide(spans, word_counts, tags, certainties, relations)
            for scan, sentence_spans, sentence_decisions in zip(batch_scans, spans, decisions, strict=True):
                found[scan.text] = extraction_from(scan, sentence_spans, sentence_decisions)
        return found
