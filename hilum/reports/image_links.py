"""Match images to reports: by a column, a table, their file names, or MIMIC-CXR-JPG's layout."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, some
from hilum.files import plain_name, read_table
from hilum.images import images_in, view_of
from hilum.reports.columns import ID_COLUMNS, IMAGE_COLUMNS, VIEW_COLUMNS

_BETWEEN = r"\s*[|;\n]\s*"  # the images of one cell
_MIMIC_STUDY = re.compile(r"s\d{8}")


@dataclass(frozen=True, slots=True, kw_only=True)
class ImageLinks:
    table: pd.DataFrame  # report_id, image, view; a row an image
    strays: int  # images of reports that are not among those asked for
    missing: list[str]  # named, but not found


def read_image_table(path: Path) -> pd.DataFrame:
    """A table's report_id (empty if it has none), image and view."""
    table = read_table(path, usual_names={*ID_COLUMNS, *IMAGE_COLUMNS, *VIEW_COLUMNS})
    named = {plain_name(column): column for column in table.columns}
    wanted = {"report_id": ID_COLUMNS, "image": IMAGE_COLUMNS, "view": VIEW_COLUMNS}
    found = {key: next((named[own] for own in usual if own in named), None) for key, usual in wanted.items()}
    if not found["image"]:
        raise InputError(f"{path} has no image column. Give a table with the columns report_id and image.")
    return pd.DataFrame({key: table[column].str.strip() if column else "" for key, column in found.items()})


def link_listed(
    table: pd.DataFrame, folders: Sequence[Path], report_ids: Collection[str], *, search: bool = True
) -> ImageLinks:
    """The images that a table names: by a path from one of the folders, or else by a `search` of the first."""
    known, finder = _by_spelling(report_ids), _Finder(folders, search)
    rows, strays, missing = [], 0, []
    for report_id, name, view in _listed(table):
        if report_id not in known:
            strays += 1
        elif path := finder.find(name):
            rows.append((known[report_id], path, view))
        else:
            missing.append(name)
    return ImageLinks(table=_table(rows), strays=strays, missing=missing)


def link_by_name(folder: Path, report_ids: Collection[str]) -> ImageLinks:
    """An image is a report's if it is named ID or ID_ANYTHING, or lies in a folder named ID."""
    known, images = _by_spelling(report_ids), images_in(folder)
    if not images:
        raise InputError(f"{folder} holds no PNG, JPEG or DICOM images. Check the folder.")
    sides = (own for place in (folder, folder.resolve().parent) for own in sorted(place.glob("mimic*metadata.csv*")))
    views = {name: view for side in sides for _, name, view in _listed(read_image_table(side))}
    owners = ((_owner(path.relative_to(folder), known), path) for path in images)
    rows = [(owner, path, views.get(path.stem, "")) for owner, path in owners if owner is not None]
    return ImageLinks(table=_table(rows), strays=len(images) - len(rows), missing=[])


def _by_spelling(report_ids: Collection[str]) -> dict[str, str]:
    """MIMIC writes a study with an "s" in its paths, and without in its tables."""
    others = {own[1:] if own[0] == "s" else f"s{own}": own for own in report_ids if re.fullmatch(r"s?\d{8}", own)}
    return others | {own: own for own in report_ids}


def _owner(path: Path, known: dict[str, str]) -> str | None:
    by_folder = known.get(path.parent.name)
    if _MIMIC_STUDY.fullmatch(path.parent.name):
        return by_folder
    starts = (path.stem[: mark.start()] for mark in reversed(list(re.finditer(r"[-_ ]", path.stem))))
    by_name = next((known[own] for own in (path.stem, *starts) if own in known), None)
    if by_folder and by_name and by_folder != by_name:
        raise InputError(
            f"{path} could be an image of report {by_folder} or of report {by_name}. "
            "Link the images with a table of report_id and image."
        )
    return by_folder or by_name


def _listed(table: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    for report_id, images, views in table.reindex(columns=["report_id", "image", "view"], fill_value="").to_numpy():
        names, own = re.split(_BETWEEN, images), re.split(_BETWEEN, views)
        own = own if len(own) == len(names) else [""] * len(names)
        yield from ((report_id, name, view) for name, view in zip(names, own, strict=True) if name)


def _table(rows: Iterable[tuple[str, Path, str]]) -> pd.DataFrame:
    # Not resolved: a link that is followed may lose the name that tells its format.
    whole = [(own, os.path.abspath(path), view.upper() or view_of(path)) for own, path, view in rows]  # noqa: PTH100
    return pd.DataFrame(whole, columns=["report_id", "image", "view"], dtype=str)


class _Finder:
    def __init__(self, folders: Sequence[Path], search: bool) -> None:
        self._folders, self._search = folders, search
        self._by_name: dict[str, set[Path]] | None = None

    def find(self, name: str) -> Path | None:
        written = Path(name.replace("\\", "/"))
        paths = (folder / written for folder in self._folders)
        if path := next((own for own in paths if os.path.isfile(own)), None):  # noqa: PTH113 (it never raises)
            return path
        if len(written.parts) > 1 or not self._search:
            return None
        if self._by_name is None:
            self._by_name = {}
            for own in images_in(self._folders[0]):
                for key in (own.name, own.stem):
                    self._by_name.setdefault(key, set()).add(own)
        if len(found := sorted(self._by_name.get(name, ()))) > 1:
            raise InputError(f"The image {name} could be {some(found, 2)}. Give its path from {self._folders[0]}.")
        return next(iter(found), None)
