"""The tag that the network gives each word, in the BIO scheme."""

from enum import IntEnum

from hilum.extraction.records import EntityType


class Tag(IntEnum):
    """A value is the tag's position in the network's output, so saved models depend on it. Some have fewer tags."""

    OUTSIDE = 0
    BEGIN_FEATURE = 1
    INSIDE_FEATURE = 2
    BEGIN_ANATOMY = 3
    INSIDE_ANATOMY = 4
    BEGIN_LOCATION = 5
    INSIDE_LOCATION = 6
    BEGIN_ADJECTIVE = 7
    INSIDE_ADJECTIVE = 8
    BEGIN_PRIOR = 9
    INSIDE_PRIOR = 10
    BEGIN_DISTANCE = 11
    INSIDE_DISTANCE = 12
    BEGIN_ADVICE = 13
    INSIDE_ADVICE = 14


BEGIN_TAG = {entity_type: Tag[f"BEGIN_{entity_type.name}"] for entity_type in EntityType}
INSIDE_TAG = {entity_type: Tag[f"INSIDE_{entity_type.name}"] for entity_type in EntityType}
FEATURE_TAGS = frozenset([Tag.BEGIN_FEATURE, Tag.INSIDE_FEATURE])
