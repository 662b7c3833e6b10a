"""From the network's scores for words to its decisions about spans, a whole batch at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hilum.extraction.bert.runtime import Scores
from hilum.extraction.bert.spans import Span
from hilum.extraction.bert.tags import FEATURE_TAGS
from hilum.extraction.records import EntityType

_Mask = NDArray[np.bool_]

# The margins, in logits, from which the small network's decisions stand. A wrong certainty does the most harm.
_SURE_OF_CERTAINTY = 3.0
_SURE_OF_FEATURE = 0.8
_SURE_OF_RELATION = 0.3

_FEATURE = EntityType.FEATURE
_FEATURE_COLUMNS = sorted(FEATURE_TAGS)


class Decisions(NamedTuple):
    """What the network decides about one sentence."""

    certainties: list[int]  # for each span, a position in Certainty
    relations: list[tuple[int, int]]  # the positions of a source and a feature among the spans
    margin: float  # of the closest decision, as a share of the margin from which such a decision stands


def decide(
    spans: list[list[Span]], word_counts: list[int], tags: Scores, certainties: Scores, relations: Scores
) -> list[Decisions]:
    """The decisions for each sentence of a batch.

    Args:
        tags: Scores [sentence, word, tag].
        certainties: Scores [sentence, word, certainty].
        relations: Scores [sentence, source word, feature word].
    """
    weights, is_feature = _span_weights(spans, width=tags.shape[1])
    span_certainties = weights @ certainties
    span_relations = weights @ relations @ weights.transpose(0, 2, 1)

    is_span = np.asarray(weights.any(-1))
    is_same_span = np.eye(weights.shape[1], dtype=bool)
    may_relate = is_span[:, :, None] & is_feature[:, None] & ~is_same_span
    pairs: list[list[tuple[int, int]]] = [[] for _ in spans]
    for row, source, feature in np.argwhere(may_relate & (span_relations > 0)).tolist():
        pairs[row].append((source, feature))

    margins = [
        _certainty_margins(span_certainties, is_feature) / _SURE_OF_CERTAINTY,
        _feature_margins(tags, word_counts) / _SURE_OF_FEATURE,
        _relation_margins(span_relations, may_relate) / _SURE_OF_RELATION,
    ]
    best_certainties = span_certainties.argmax(-1).tolist()
    closest_margins = np.min(margins, axis=0).tolist()
    return list(map(Decisions, best_certainties, pairs, closest_margins))


def _span_weights(spans: list[list[Span]], width: int) -> tuple[Scores, _Mask]:
    """Weights [sentence, span, word] that average over each span's words, and which [sentence, span] are features.

    A mean lets every word of a span vote.
    """
    table = []
    for row, sentence_spans in enumerate(spans):
        for position, span in enumerate(sentence_spans):
            table.append((row, position, span.first, span.stop, span.type is _FEATURE))
    rows, positions, firsts, stops, features = np.array(table, np.int64).reshape(-1, 5).T

    words = np.arange(width)
    is_inside = (firsts[:, None] <= words) & (words < stops[:, None])
    most_spans = max(1, max(map(len, spans)))
    weights = np.zeros((len(spans), most_spans, width), np.float32)
    weights[rows, positions] = is_inside / (stops - firsts)[:, None]
    is_feature = np.zeros((len(spans), most_spans), bool)
    is_feature[rows, positions] = features
    return weights, is_feature


def _certainty_margins(span_certainties: Scores, is_feature: _Mask) -> Scores:
    """For each sentence, the least lead of a feature's best certainty over its second best."""
    ranked = np.sort(span_certainties, -1)
    lead = ranked[..., -1] - ranked[..., -2]
    return np.asarray(lead.min(1, where=is_feature, initial=np.inf))


def _feature_margins(tags: Scores, word_counts: list[int]) -> Scores:
    """For each sentence, the least gap between a word's best feature tag and its best other tag."""
    is_word = np.arange(tags.shape[1]) < np.array(word_counts)[:, None]
    gap = np.abs(tags[..., _FEATURE_COLUMNS].max(-1) - np.delete(tags, _FEATURE_COLUMNS, -1).max(-1))
    return np.asarray(gap.min(1, where=is_word, initial=np.inf))


def _relation_margins(span_relations: Scores, may_relate: _Mask) -> Scores:
    """For each sentence, the least distance of a pair's score from 0, above which the pair is related."""
    return np.asarray(np.abs(span_relations).min((1, 2), where=may_relate, initial=np.inf))
