"""A reader selects words in a sentence, and says what they are."""

from collections.abc import Collection

from hilum.errors import InputError
from hilum.extraction import Certainty, EntityType, Extraction
from hilum.extraction.formats.corrections import Marked, corrected, marks_of
from hilum.extraction.formats.word_boundaries import WordBoundaries


def with_words_marked(
    sentence: Extraction,
    start: int,
    end: int,
    kind: Certainty | EntityType | None,
    about: Collection[int] | None = None,
) -> Extraction:
    """The words become one entity, in the place of any that they overlap, whose relations they keep.

    Args:
        sentence: As it is now.
        start: In characters of the sentence.
        end: Exclusive.
        kind: A feature's certainty, or another type. None takes the marks away.
        about: Where each feature starts that the words describe or suggest. By default it is those that they did or,
            for new words that are no feature, the nearest.

    >>> effusion = with_words_marked(Extraction("No left effusion.", (), ()), 8, 16, Certainty.ABSENT)
    >>> with_words_marked(effusion, 3, 7, EntityType.LOCATION).relations
    (Relation(source=0, feature=1),)
    """
    if not 0 <= start < end <= len(sentence.text) or not WordBoundaries(sentence.text).covers_whole_words(start, end):
        raise InputError("Select whole words of one sentence.")
    marks = marks_of(sentence)
    entities = dict(enumerate(sentence.entities))
    replaced = [position for position, entity in entities.items() if entity.start < end and start < entity.end]
    features = [position for position, entity in entities.items() if entity.certainty and position not in replaced]

    targets = {target for position in replaced for target in marks[position].about}
    if about is not None:
        targets = {position for position in features if entities[position].start in about}
    elif features and not targets and not isinstance(kind, Certainty):
        targets = {min(features, key=lambda position: abs(entities[position].start - start))}

    new_position = len(marks)
    kept = []
    for position, mark in enumerate(marks):
        moved = {new_position if target in replaced else target for target in mark.about}
        kept.append(mark._replace(kind=None if position in replaced else mark.kind, about=sorted(moved)))
    return corrected(sentence.text, [*kept, Marked(sentence.text[start:end], kind, sorted(targets), start)])
