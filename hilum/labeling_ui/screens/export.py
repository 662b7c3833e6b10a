"""Export a dataset, download it, and compare it with an earlier one."""

import io
import zipfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from hilum.datasets import diff
from hilum.datasets.dataset import is_dataset
from hilum.labeling import MIN_SUBJECTS
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.notices import run_with_notice
from hilum.labeling_ui.widgets.progress_bar import draw_progress_bar
from hilum.labeling_ui.widgets.tables import draw_table
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.workspace.accounts import Role
from hilum.workspace.columns import further_columns
from hilum.workspace.names import check_name


class _Choices(NamedTuple):
    """What the form asks for. `Workspace.export` explains each."""

    name: str
    min_subjects: int
    where: str | None
    columns: list[str]
    split: str | None
    with_text: bool
    overwrite: bool


def draw(context: PageContext) -> None:
    st.title("Export", anchor=False)
    blind_in = context.workspace.review.blind_in(context.reviewer)
    if blind_in:
        st.info(escape_markdown(f"A dataset holds your colleagues' answers, so first finish the task {blind_in[0]}."))
        return
    choices = _draw_form(context)
    if choices:
        run_with_notice(Role.ADMIN, partial(_export, context, choices))
        st.rerun()

    datasets = [path for path in context.storage.folder.datasets.glob("[!.]*") if is_dataset(path)]
    datasets.sort(key=lambda path: path.stat().st_mtime, reverse=True)
    if datasets:
        _draw_datasets(datasets)


def _draw_form(context: PageContext) -> _Choices | None:
    """Returns the choices when the form has just been submitted."""
    available = further_columns(context.workspace.reports())
    with st.form("export"):
        left, right = st.columns(2, gap="large")
        name = left.text_input("Name")
        min_subjects = left.number_input("The fewest patients for a label", min_value=0, value=MIN_SUBJECTS)
        where = left.text_area(
            "Only the reports that this Cypher returns (optional)", placeholder="RETURN r.id AS report"
        )
        columns = right.multiselect("Columns, besides age and sex", available, placeholder="None")
        split = right.selectbox(
            "Split", available, index=None, placeholder="70/10/20 by patient, or choose your own column"
        )
        with_text = right.checkbox("Include the reports' text, which captioning needs")
        overwrite = right.checkbox("Replace a dataset of this name")
        st.caption(escape_markdown(f"Its labels are those of the set {context.label_set_name}, chosen on the left."))
        is_submitted = st.form_submit_button("Export", type="primary")
    if not is_submitted:
        return None
    return _Choices(name, min_subjects, where.strip() or None, columns, split, with_text, overwrite)


def _export(context: PageContext, choices: _Choices) -> str:
    check_name(choices.name, "dataset", is_folder=True)
    folder = context.storage.folder.datasets
    folder.mkdir(exist_ok=True)
    on_progress = draw_progress_bar("Exporting…")
    exported = context.workspace.export(
        folder / choices.name,
        labels=context.label_set_name,
        min_subjects=choices.min_subjects,
        where=choices.where,
        columns=choices.columns,
        split=choices.split,
        with_text=choices.with_text,
        overwrite=choices.overwrite,
        on_progress=on_progress,
    )
    return "\n".join(exported.summary())


def _draw_datasets(datasets: list[Path]) -> None:
    st.subheader("Exported datasets", anchor=False)
    chosen = st.selectbox("Dataset", datasets, format_func=lambda path: path.name)
    st.caption(escape_markdown(f"It is in {chosen}"))
    with st.container(horizontal=True):
        # Each is given a function, so that nothing is read until the button is clicked.
        datasheet = chosen / "datasheet.html"
        st.download_button("Its datasheet", datasheet.read_bytes, file_name=datasheet.name, mime="text/html")
        st.download_button("All of it, as a zip file", partial(_zipped, chosen), file_name=f"{chosen.name}.zip")
    others = [dataset for dataset in datasets if dataset != chosen]
    if others:
        earlier = st.selectbox("What changed since", others, index=None, format_func=lambda path: path.name)
        if earlier:
            _draw_differences(earlier, chosen)


def _draw_differences(earlier: Path, later: Path) -> None:
    differences = diff(earlier, later)
    lines = [f"Cells that changed: {len(differences.cells):,}", *differences.notes]
    st.markdown(escape_markdown("\n".join(lines)))
    if not differences.labels.empty:
        draw_table(differences.labels.rename(columns=lambda name: name.replace("_", " ").capitalize()))


def _zipped(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
    return content.getvalue()
