"""Which images belong to which report. The workspace keeps their paths, and never copies them."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, some
from hilum.reports import Source
from hilum.reports.image_links import ImageLinks, link_by_name, link_listed, read_image_table
from hilum.workspace.folder import Folder

IMAGE_TABLE = "images"
_COLUMNS = ["report_id", "image", "view"]
_IF_HEADERS_ARE_WRONG = "If their headers are wrong, link them with a table of report_id, image and view."


@dataclass(frozen=True, slots=True, kw_only=True)
class LinkedImages:
    images: int
    reports: int
    strays: int  # of reports that are not in the workspace
    missing: list[str]
    left_out: dict[str, int]  # not chest radiographs, or not their reports', by cause


def images_named_by(reports: pd.DataFrame, source: Source) -> ImageLinks | None:
    """By the reports' own column. Only its paths are tried, since nobody asked for a search of the folders around."""
    if not _names_images(reports):
        return None
    return link_listed(reports, _folders_beside(source), reports, search=False)


def images_at(images: Path, reports: pd.DataFrame, source: Source, stored: pd.DataFrame) -> ImageLinks:
    """By a table or a folder of images, which may also be of the reports that are `stored` already."""
    earlier = stored[~stored["report_id"].isin(reports["report_id"])]
    known = pd.concat([earlier, reports], ignore_index=True)
    if not images.is_dir():
        table = read_image_table(images)
        if (table["report_id"] == "").all():
            raise InputError(f"{images} has no report_id column. Give a table with the columns report_id and image.")
        links = link_listed(table, [images.parent, Path()], known)
    elif _names_images(reports):
        links = link_listed(reports, [images, *_folders_beside(source)], known)
    else:
        links = link_by_name(images, known)
    if links.table.empty and links.left_out:
        raise InputError(
            f"No image of {images} was linked ({_causes(links)}). Nothing was added. {_IF_HEADERS_ARE_WRONG}"
        )
    if links.table.empty:
        cause = f"{some(links.missing, 3)} cannot be found" if links.missing else "none has the id of a report"
        raise InputError(
            f"No image of {images} was linked: {cause}. Nothing was added. "
            "Name each image for its report, or give a table of report_id and image, with paths from its own folder."
        )
    return links


def store_images(folder: Folder, links: ImageLinks) -> LinkedImages:
    """Add to the links. Those of the same reports that lead nowhere any more are dropped, as after a move."""
    new = links.table
    with folder.locked():
        old = read_images(folder)
        relinked = old[old["report_id"].isin(new["report_id"])]
        gone = relinked.index[[not Path(image).exists() for image in relinked["image"]]]
        both = pd.concat([old.drop(gone), new]).replace("", None)  # so that a known view is kept
        table = both.groupby(["report_id", "image"], as_index=False).last().fillna("")
        folder.write_table(IMAGE_TABLE, table.assign(image=_relative_if_inside(table["image"], folder.path)))
    if links.left_out:
        logging.getLogger("hilum").warning("Images left out (%s). %s", _causes(links), _IF_HEADERS_ARE_WRONG)
    return LinkedImages(
        images=len(new),
        reports=new["report_id"].nunique(),
        strays=links.strays,
        missing=links.missing,
        left_out=links.left_out,
    )


def _causes(links: ImageLinks) -> str:
    return "; ".join(f"{cause}: {count:,}" for cause, count in links.left_out.items())


def read_images(folder: Folder) -> pd.DataFrame:
    table = folder.read_table(IMAGE_TABLE, _COLUMNS)
    paths = [os.path.join(folder.path, image) for image in table["image"].tolist()]  # noqa: PTH118 (far quicker)
    return table.assign(image=pd.Series(paths, dtype=str).str.replace("/", os.sep))


def _names_images(reports: pd.DataFrame) -> bool:
    return "image" in reports and bool((reports["image"] != "").any())


def _folders_beside(source: Source) -> list[Path]:
    """Where a path in a table of reports may start."""
    items = source if isinstance(source, list) else [source]
    parents = dict.fromkeys(item.parent for item in items if isinstance(item, Path))
    return [*parents, Path()]


def _relative_if_inside(paths: pd.Series, folder: Path) -> pd.Series:
    """So that the images inside a workspace move with it, to any system."""
    prefix = f"{folder}{os.sep}"
    relative = paths.str.removeprefix(prefix).str.replace(os.sep, "/")
    return relative.where(paths.str.startswith(prefix), paths)


def images_of(images: pd.DataFrame, report_id: str) -> list[tuple[str, str]]:
    """The path and the view of each image of one report."""
    rows = images[images["report_id"] == report_id]
    return list(zip(rows["image"], rows["view"], strict=True))
