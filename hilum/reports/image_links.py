"""Match images to reports: by a column, a table, their file names, their DICOM headers, or MIMIC-CXR-JPG's layout."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, some
from hilum.files import plain_name, read_table
from hilum.images import ViewKind, images_in, kind_of, most_exact, view_in, view_of
from hilum.reports.columns import ID_COLUMNS, IMAGE_COLUMNS, VIEW_COLUMNS
from hilum.reports.dicom_studies import StudyHeader, report_by_study_key, study_header
from hilum.reports.image_checks import Link, faults_of

_LINK_COLUMNS = ["report_id", "image", "view"]
_LIST_SEPARATOR = re.compile(r"\s*[|;\n]\s*")  # between the images, or the views, of one cell
_NAME_SEPARATOR = re.compile(r"[-_ ]")  # between a report's id and the rest of an image's name
_MIMIC_STUDY_ID = re.compile(r"s?\d{8}")
_MIMIC_STUDY_FOLDER = re.compile(r"s\d{8}")
_MIMIC_CODED_VIEW_COLUMN = plain_name("ViewCodeSequence_CodeMeaning")


@dataclass(frozen=True, slots=True, kw_only=True)
class ImageLinks:
    table: pd.DataFrame  # report_id, image, view; a row an image
    strays: int  # images of reports that are not among those asked for
    missing: list[str]  # named, but not found
    left_out: dict[str, int]  # images whose headers speak against them, by cause


def read_image_table(path: Path) -> pd.DataFrame:
    """A table's report_id (empty if it has none), image and view."""
    table = read_table(path, usual_names={*ID_COLUMNS, *IMAGE_COLUMNS, *VIEW_COLUMNS})
    images = _usual_column(table, IMAGE_COLUMNS)
    if images is None:
        raise InputError(f"{path} has no image column. Give a table with the columns report_id and image.")
    report_ids = _usual_column(table, ID_COLUMNS)
    views = _usual_column(table, VIEW_COLUMNS)
    coded_views = _usual_column(table, [_MIMIC_CODED_VIEW_COLUMN])
    if coded_views is not None:
        coded_views = coded_views.map(view_in)
        views = coded_views if views is None else views.combine(coded_views, most_exact)
    return pd.DataFrame(
        {
            "report_id": "" if report_ids is None else report_ids,
            "image": images,
            "view": "" if views is None else views,
        }
    )


def _usual_column(table: pd.DataFrame, usual_names: Sequence[str]) -> pd.Series | None:
    columns = {plain_name(column): column for column in table.columns}
    for name in usual_names:
        if name in columns:
            return table[columns[name]].str.strip()
    return None


def link_listed(
    table: pd.DataFrame,
    folders: Sequence[Path],
    reports: pd.DataFrame,
    *,
    search: bool = True,
) -> ImageLinks:
    """The images that a table names: by a path from one of the folders, or else by a `search` of the first."""
    id_by_spelling = _id_by_spelling(reports["report_id"].tolist())
    finder = _ImageFinder(folders, search=search)
    links = []
    strays = 0
    missing = []
    for spelling, name, view in _listed_images(table):
        if spelling not in id_by_spelling:
            strays += 1
            continue
        path = finder.find(name)
        if path is None:
            missing.append(name)
        else:
            # A row that gives the view is taken at its word, which is how to link an image whose header is wrong.
            header = study_header(path) if kind_of(view) is ViewKind.UNKNOWN else StudyHeader()
            links.append(Link(id_by_spelling[spelling], path, view, header, is_listed=True))
    return _checked(links, reports, strays=strays, missing=missing)


def link_by_name(folder: Path, reports: pd.DataFrame) -> ImageLinks:
    """An image is a report's if it is named ID or ID_ANYTHING, lies in a folder named ID, or is of its DICOM study."""
    id_by_spelling = _id_by_spelling(reports["report_id"].tolist())
    report_by_study = report_by_study_key(reports)
    headers = {path: study_header(path) for path in images_in(folder)}
    images = [path for path, header in headers.items() if header.is_image]
    if not images:
        raise InputError(f"{folder} holds no PNG, JPEG or DICOM images. Check the folder.")
    views = _mimic_views(folder)
    links = []
    for path in images:
        name = path.relative_to(folder)
        by_header = next((report_by_study[key] for key in headers[path].keys if key in report_by_study), None)
        report_id = _the_one_report(name, by_header, _report_of(name, id_by_spelling))
        if report_id is not None:
            links.append(Link(report_id, path, views.get(path.stem, ""), headers[path]))
    return _checked(links, reports, strays=len(images) - len(links), missing=[])


def _checked(links: Sequence[Link], reports: pd.DataFrame, *, strays: int, missing: list[str]) -> ImageLinks:
    faults = faults_of(links, reports)
    kept = [link for link, fault in zip(links, faults, strict=True) if fault is None]
    left_out = Counter(fault for fault in faults if fault is not None)
    return ImageLinks(table=_links_as_table(kept), strays=strays, missing=missing, left_out=dict(left_out))


def _mimic_views(folder: Path) -> dict[str, str]:
    """Each image's view, from MIMIC-CXR-JPG's table of metadata, if that lies in the folder or beside it."""
    views = {}
    for place in (folder, folder.resolve().parent):
        for metadata in sorted(place.glob("mimic*metadata.csv*")):
            for _, name, view in _listed_images(read_image_table(metadata)):
                views[name] = view
    return views


def _id_by_spelling(report_ids: Collection[str]) -> dict[str, str]:
    """Each id under every way to write it. MIMIC writes a study with an "s" in its paths, and without in its tables."""
    id_by_spelling = {}
    for report_id in report_ids:
        if _MIMIC_STUDY_ID.fullmatch(report_id):
            other_spelling = report_id[1:] if report_id.startswith("s") else f"s{report_id}"
            id_by_spelling[other_spelling] = report_id
    exact_spellings = {report_id: report_id for report_id in report_ids}
    return id_by_spelling | exact_spellings


def _report_of(image: Path, id_by_spelling: dict[str, str]) -> str | None:
    by_folder = id_by_spelling.get(image.parent.name)
    if _MIMIC_STUDY_FOLDER.fullmatch(image.parent.name):
        return by_folder
    return _the_one_report(image, by_folder, _longest_id_at_start(image.stem, id_by_spelling))


def _the_one_report(image: Path, first: str | None, second: str | None) -> str | None:
    if first and second and first != second:
        raise InputError(
            f"{image} could be an image of report {first} or of report {second}. "
            "Link the images with a table of report_id and image."
        )
    return first or second


def _longest_id_at_start(name: str, id_by_spelling: dict[str, str]) -> str | None:
    ends = [separator.start() for separator in _NAME_SEPARATOR.finditer(name)]
    ends.append(len(name))
    for end in reversed(ends):
        if name[:end] in id_by_spelling:
            return id_by_spelling[name[:end]]
    return None


def _listed_images(table: pd.DataFrame) -> Iterator[tuple[str, str, str]]:
    """The report id, name and view of each image. One cell may list several."""
    rows = table.reindex(columns=_LINK_COLUMNS, fill_value="").to_numpy()
    for report_id, image_cell, view_cell in rows:
        names = _LIST_SEPARATOR.split(image_cell)
        views = _LIST_SEPARATOR.split(view_cell)
        if len(views) != len(names):
            views = [""] * len(names)
        for name, view in zip(names, views, strict=True):
            if name:
                yield report_id, name, view


def _links_as_table(links: Iterable[Link]) -> pd.DataFrame:
    rows = []
    for link in links:
        # Not resolved: a symbolic link that is followed may lose the name that tells its format.
        absolute_path = os.path.abspath(link.path)  # noqa: PTH100
        rows.append((link.report_id, absolute_path, view_of(link.path, link.view)))
    return pd.DataFrame(rows, columns=_LINK_COLUMNS, dtype=str)


class _ImageFinder:
    """Finds an image by its path from any of the folders or, with `search`, by its name anywhere in the first."""

    def __init__(self, folders: Sequence[Path], *, search: bool) -> None:
        self._folders = folders
        self._search = search

    def find(self, name: str) -> Path | None:
        relative_path = Path(name.replace("\\", "/"))
        for folder in self._folders:
            path = folder / relative_path
            if os.path.isfile(path):  # noqa: PTH113 (it never raises)
                return path
        if len(relative_path.parts) > 1 or not self._search:
            return None
        matches = sorted(self._images_by_name.get(name, ()))
        if len(matches) > 1:
            raise InputError(f"The image {name} could be {some(matches, 2)}. Give its path from {self._folders[0]}.")
        return matches[0] if matches else None

    @cached_property
    def _images_by_name(self) -> dict[str, set[Path]]:
        """The first folder's images, by their names with and without the extension."""
        images: dict[str, set[Path]] = {}
        for path in images_in(self._folders[0]):
            images.setdefault(path.name, set()).add(path)
            images.setdefault(path.stem, set()).add(path)
        return images
