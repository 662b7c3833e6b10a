"""Which images belong to which report. The workspace keeps their paths, and never copies them."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, some
from hilum.reports import Source
from hilum.reports.image_links import ImageLinks, link_by_name, link_listed, read_image_table
from hilum.workspace.folder import Folder

_TABLE, _COLUMNS = "images", ["report_id", "image", "view"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Linked:
    images: int
    reports: int
    strays: int  # of reports that are not in the workspace
    missing: list[str]


def find_images(reports: pd.DataFrame, source: Source, images: Path | None, ids: Collection[str]) -> ImageLinks | None:
    """By the table or folder `images`, else by the reports' own column, whose paths start beside their file."""
    paths = [source] if isinstance(source, Path) else source if isinstance(source, list) else []
    beside = [*dict.fromkeys(path.parent for path in paths if isinstance(path, Path)), Path()]
    has_column = "image" in reports and bool((reports["image"] != "").any())
    if images is None:  # then only paths are tried: nobody asked for a search of the folders around
        return link_listed(reports, beside, ids, search=False) if has_column else None
    if not images.is_dir():
        table = read_image_table(images)
        if (table["report_id"] == "").all():
            raise InputError(f"{images} has no report_id column. Give a table with the columns report_id and image.")
        links = link_listed(table, [images.parent, Path()], ids)
    else:
        links = link_listed(reports, [images, *beside], ids) if has_column else link_by_name(images, ids)
    if links.table.empty:
        cause = f"{some(links.missing, 3)} cannot be found" if links.missing else "none has the id of a report"
        raise InputError(
            f"No image of {images} was linked: {cause}. Nothing was added. "
            "Name each image for its report, or give a table of report_id and image, with paths from its own folder."
        )
    return links


def store_images(folder: Folder, links: ImageLinks) -> Linked:
    """Add to the links. Those of the same reports that lead nowhere any more make way, as after a move."""
    with folder.locked():
        old, new = read_images(folder), links.table
        again = old[old["report_id"].isin(new["report_id"])]
        gone = again.index[[not Path(image).exists() for image in again["image"]]]
        both = pd.concat([old.drop(gone), new]).replace("", None)  # so that a known view is kept
        table = both.groupby(["report_id", "image"], as_index=False).last().fillna("")
        # Those inside the workspace move with it, to any system.
        inside = table["image"].str.startswith(f"{folder.path}{os.sep}")
        relative = table["image"].str[len(str(folder.path)) + 1 :].str.replace(os.sep, "/")
        folder.write_table(_TABLE, table.assign(image=relative.where(inside, table["image"])))
    return Linked(images=len(new), reports=new["report_id"].nunique(), strays=links.strays, missing=links.missing)


def read_images(folder: Folder) -> pd.DataFrame:
    table = folder.read_table(_TABLE, _COLUMNS)
    whole = [os.path.join(folder.path, image) for image in table["image"].tolist()]  # noqa: PTH118 (far quicker)
    return table.assign(image=pd.Series(whole, dtype=str).str.replace("/", os.sep))
