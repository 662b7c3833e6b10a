"""Choose a dataset's images by their views. A table of images has the columns report_id, image and view."""

import pandas as pd

from hilum.images import SPECIAL_KINDS, ViewKind, kind_of

STRICT_FRONTAL = "strict_frontal"
ALL_VIEWS = "all"
VIEW_CHOICES = tuple(map(str, (ViewKind.FRONTAL, STRICT_FRONTAL, ViewKind.LATERAL, *SPECIAL_KINDS, ALL_VIEWS)))


def has_view(images: pd.DataFrame, choice: str) -> pd.Series:
    """A mask of the images that one of `VIEW_CHOICES` keeps. An unknown view counts as frontal."""
    if choice == ALL_VIEWS:
        return pd.Series(True, index=images.index)
    if choice == STRICT_FRONTAL:
        return has_view(images, ViewKind.FRONTAL) & ~is_doubtful_frontal(images)
    if choice == ViewKind.FRONTAL:
        return _is_of_kind(images, ViewKind.FRONTAL, ViewKind.UNKNOWN)
    return _is_of_kind(images, ViewKind(choice))


def is_doubtful_frontal(images: pd.DataFrame) -> pd.Series:
    """A mask of the images of unknown view whose report has another that counts as frontal. Many are laterals."""
    frontals_of_report = has_view(images, ViewKind.FRONTAL).groupby(images["report_id"]).transform("sum")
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
        f"Images that count as frontal but may be lateral: {count:,}. "
        "They have no view, and their reports have several images. "
        "Link them with a table of report_id, image and view, and export again. "
        f'To leave them out, train with --set views={STRICT_FRONTAL}, or load with views="{STRICT_FRONTAL}".'
    )


def _is_of_kind(images: pd.DataFrame, *kinds: ViewKind) -> pd.Series:
    views = images["view"]
    return views.isin([view for view in views.unique() if kind_of(view) in kinds])
