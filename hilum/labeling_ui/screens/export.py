"""Export a dataset, download it, and compare it with an earlier one."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from hilum.datasets import diff
from hilum.datasets.dataset import Dataset
from hilum.errors import counted
from hilum.labeling import MIN_SUBJECTS
from hilum.labeling_ui.downloads import DATASHEET, ZIP, check_not_blind, exported_datasets
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.routes import download_address
from hilum.labeling_ui.widgets.confirm_dialog import confirm
from hilum.labeling_ui.widgets.flags import CONTROLS, without_flags
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.progress_bar import draw_progress_bar
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace.accounts import Role
from hilum.workspace.columns import further_columns
from hilum.workspace.names import check_name

# Keys of the tab's state.
_CONFIRMED = "confirmed export"
_SUMMARY = "summary of the export"

_RESPLITTING = (
    "Each patient will go where the column {column} says, in this dataset and in every later one. "
    "A model that was trained on an earlier dataset may then meet its own patients in validation or test."
)


class _Choices(NamedTuple):
    """What the form asks for. `Workspace.export` explains each."""

    name: str
    min_subjects: int
    where: str | None
    columns: list[str]
    split: str | None
    with_text: bool
    copy_images: bool
    pseudonymise: bool
    overwrite: bool


def draw(context: PageContext) -> None:
    st.title("Export", anchor=False)
    confirmed: _Choices | None = st.session_state.pop(_CONFIRMED, None)
    check_not_blind(context.workspace, context.reviewer)
    submitted = _draw_form(context)
    if submitted and submitted.split:
        _confirm_split(submitted)
    elif choices := submitted or confirmed:
        run_with_notice(Role.ADMIN, partial(_export, context, choices))
        st.rerun()
    if _SUMMARY in st.session_state:
        st.info(escape_markdown(st.session_state[_SUMMARY]))

    datasets = exported_datasets(context.workspace)
    if datasets:
        _draw_datasets(datasets)


def _draw_form(context: PageContext) -> _Choices | None:
    """Returns the choices when the form has just been submitted."""
    available = further_columns(context.workspace.reports())
    image_count = len(context.workspace.images())
    with st.form("export"):
        left, right = st.container(key="export_columns").columns(2, gap="large")
        name = left.text_input("Name")
        min_subjects = left.number_input("The fewest patients for a label", min_value=0, value=MIN_SUBJECTS)
        where = left.text_area(
            "Only the reports that this Cypher returns (optional)", placeholder="RETURN r.id AS report"
        )
        columns = right.multiselect("Columns, besides age and sex", available, placeholder="None")
        split = right.selectbox(
            "Split", available, index=None, placeholder="70/10/20 by patient, or choose your own column"
        )
        with_text = right.checkbox(CONTROLS["--with-text"], help="Captioning needs it.")
        copy_images = image_count > 0 and right.checkbox(
            f"Include the reports' images (at most {image_count:,})",
            value=True,
            help="They are copied, which takes as much space again. Otherwise it holds their paths on the server.",
        )
        pseudonymise = right.checkbox(
            "Replace the ids of patients and reports with pseudonyms",
            help="Each id always gets the same one, and the images are always included. "
            "Text, columns and pixels may still identify a patient.",
        )
        overwrite = right.checkbox(CONTROLS["--overwrite"])
        st.caption(escape_markdown(f"Its labels are those of the set {context.label_set_name}, chosen on the left."))
        is_submitted = st.form_submit_button("Export", type="primary")
    if not is_submitted:
        return None
    return _Choices(
        name, min_subjects, where.strip() or None, columns, split, with_text, copy_images, pseudonymise, overwrite
    )


def _confirm_split(choices: _Choices) -> None:
    def leave_to_the_page() -> None:
        """A dialog's action cannot draw the progress bar."""
        st.session_state[_CONFIRMED] = choices

    confirm("Replace the recorded split?", _RESPLITTING.format(column=choices.split), Role.ADMIN, leave_to_the_page)


def _export(context: PageContext, choices: _Choices) -> None:
    """Its summary has warnings, so it stays on the page until the next export."""
    st.session_state.pop(_SUMMARY, None)
    check_name(choices.name, "dataset", is_folder=True)
    folder = context.storage.folder.datasets
    on_progress = draw_progress_bar("Exporting…")
    exported = context.workspace.export(
        folder / choices.name,
        labels=context.label_set_name,
        min_subjects=choices.min_subjects,
        where=choices.where,
        columns=choices.columns,
        split=choices.split,
        with_text=choices.with_text,
        copy_images=choices.copy_images,
        pseudonymise=choices.pseudonymise,
        overwrite=choices.overwrite,
        by=context.reviewer,
        on_progress=on_progress,
    )
    summary = [f"{choices.name}:", *exported.summary()]
    st.session_state[_SUMMARY] = "\n".join(without_flags(line) for line in summary)


def _draw_datasets(datasets: list[Path]) -> None:
    st.subheader("Exported datasets", anchor=False)
    chosen = st.selectbox("Dataset", datasets, format_func=lambda path: path.name)
    st.caption(escape_markdown(f"It is in {chosen}"))
    _draw_downloads(chosen)
    others = [dataset for dataset in datasets if dataset != chosen]
    if others:
        earlier = st.selectbox("What changed since", others, index=None, format_func=lambda path: path.name)
        if earlier:
            _draw_differences(earlier, chosen)


def _draw_downloads(dataset: Path) -> None:
    """These are links, since Streamlit's own downloads are held in memory, at an address that anyone may open."""
    image_count = Dataset(dataset).manifest["counts"]["images"]
    lacks_images = image_count > 0 and not (dataset / "images").is_dir()
    with st.container(horizontal=True):
        st.link_button("Its datasheet", download_address(dataset, DATASHEET))
        contents = "Its tables" if lacks_images else "All of it"
        st.link_button(f"{contents}, as a zip file", download_address(dataset, ZIP))
    if lacks_images:
        images = counted(image_count, "image")
        st.caption(f"It holds only the server's paths of its {images}. For the files, export it again with its images.")


def _draw_differences(earlier: Path, later: Path) -> None:
    differences = diff(earlier, later)
    lines = [f"Cells that changed: {len(differences.cells):,}", *differences.notes]
    st.markdown(escape_markdown("\n".join(lines)))
    if not differences.labels.empty:
        draw_table(differences.labels.rename(columns=lambda name: name.replace("_", " ").capitalize()))
