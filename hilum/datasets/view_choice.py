"""Choose a dataset's images by their views. A table of images has the columns report_id, image and view."""

import pandas as pd

from hilum.images import SPECIAL_KINDS, ViewKind, kind_of

FRONTAL_OR_UNKNOWN = "frontal_or_unknown"
ALL_VIEWS = "all"
VIEW_CHOICES = tuple(map(str, (ViewKind.FRONTAL, FRONTAL_OR_UNKNOWN, ViewKind.LATERAL, *SPECIAL_KINDS, ALL_VIEWS)))


def has_view(images: pd.DataFrame, choice: str) -> pd.Series:
    """A mask of the images that one of `VIEW_CHOICES` keeps. An unknown view is frontal unless it is doubtful."""
    if choice == ALL_VIEWS:
        return pd.Series(True, index=images.index)
    if choice == ViewKind.FRONTAL:
        return has_view(images, FRONTAL_OR_UNKNOWN) & ~is_doubtful_frontal(images)
    if choice == FRONTAL_OR_UNKNOWN:
        return _is_of_kind(images, ViewKind.FRONTAL, ViewKind.UNKNOWN)
    return _is_of_kind(images, ViewKind(choice))


def is_doubtful_frontal(images: pd.DataFrame) -> pd.Series:
    """A mask of the images of unknown view whose report has another that is or may be frontal. Many are laterals."""
    frontals_of_report = has_view(images, FRONTAL_OR_UNKNOWN).groupby(images["report_id"]).transform("sum")
    return _is_of_kind(images, ViewKind.UNKNOWN) & (frontals_of_report > 1)


def count_views(images: pd.DataFrame) -> dict[str, int]:
    """The number of images of each kind that occurs."""
    counts = {str(kind): int(_is_of_kind(images, kind).sum()) for kind in ViewKind}
    return {kind: count for kind, count in counts.items() if count}


def describe_views(counts: dict[str, int], doubtful: int) -> list[str]:
    """Sentences for an export's summary and its datasheet."""
    listing = ", ".join(f"{kind} {count:,}" for kind, count in counts.items())
    lines = [f"Views: {listing}."] if counts else []
    return [*lines, doubtful_frontal_warning(doubtful)] if doubtful else lines


def doubtful_frontal_warning(count: int) -> str:
    return (
        f"Images that are not taken as frontal, since they may be lateral: {count:,}. "
        "They have no view, and their reports have several images. "
        "Link them with a table of report_id, image and view, and export again. "
        f'To keep them, train with --set views={FRONTAL_OR_UNKNOWN}, or load with views="{FRONTAL_OR_UNKNOWN}".'
    )


def _is_of_kind(images: pd.DataFrame, *kinds: ViewKind) -> pd.Series:
    views = images["view"]
    return views.isin([view for view in views.unique() if kind_of(view) in kinds])
