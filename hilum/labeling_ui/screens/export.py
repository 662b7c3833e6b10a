"""Export a dataset, fetch it, and compare it with an earlier one."""

import io
import re
import zipfile
from functools import partial
from pathlib import Path

import streamlit as st

from hilum.datasets import diff
from hilum.datasets.dataset import is_dataset
from hilum.errors import InputError
from hilum.labeling import MIN_SUBJECTS
from hilum.labeling_ui import drawing
from hilum.labeling_ui.visit import Visit


def draw(visit: Visit) -> None:
    st.title("Export", anchor=False)
    if blind := visit.workspace.review.blind_in(visit.reviewer):
        st.info(drawing.plain(f"A dataset holds your colleagues' answers, so first finish the task {blind[0]}."))
        return
    folder = visit.workspace.folder.datasets
    _draw_form(visit, folder)
    made = sorted(filter(is_dataset, folder.glob("[!.]*")), key=lambda path: -path.stat().st_mtime)
    if not made:
        return
    st.subheader("Exported datasets", anchor=False)
    chosen = st.selectbox("Dataset", made, format_func=lambda path: path.name)
    st.caption(drawing.plain(f"It lies in {chosen}"))
    with st.container(horizontal=True):
        st.download_button("Its datasheet", (chosen / "datasheet.html").read_bytes, "datasheet.html", "text/html")
        st.download_button("All of it, as a zip file", partial(_zipped, chosen), f"{chosen.name}.zip")
    others = [own for own in made if own != chosen]
    if others and (before := st.selectbox("What changed since", others, None, format_func=lambda path: path.name)):
        found = diff(before, chosen)
        st.markdown(drawing.plain("\n".join([f"Cells that changed: {len(found.cells):,}", *found.notes])))
        if len(found.labels):
            drawing.table(found.labels.rename(columns=lambda name: name.replace("_", " ").capitalize()))


def _draw_form(visit: Visit, folder: Path) -> None:
    columns = visit.workspace.columns()
    with st.form("export"):
        left, right = st.columns(2, gap="large")
        name = left.text_input("Name")
        min_subjects = left.number_input("The fewest patients for a label", 0, value=MIN_SUBJECTS)
        where = left.text_area(
            "Only the reports that this Cypher returns (optional)", placeholder="RETURN r.id AS report"
        )
        named = right.multiselect("Columns, besides age and sex", columns, placeholder="None")
        split = right.selectbox("Split", columns, None, placeholder="70/10/20 by patient, or choose your own column")
        with_text = right.checkbox("Include the reports' text, which captioning needs")
        overwrite = right.checkbox("Replace a dataset of this name")
        st.caption(drawing.plain(f"Its labels are those of the set {visit.labels}, chosen on the left."))
        asked = st.form_submit_button("Export", type="primary")

    def export() -> str:
        if not re.fullmatch(r"\w[\w-]{0,60}", name):
            raise InputError("Give the dataset a name of letters, digits, _ and -.")
        folder.mkdir(exist_ok=True)
        exported = visit.workspace.export(
            folder / name,
            labels=visit.labels,
            min_subjects=min_subjects,
            where=where.strip() or None,
            columns=named,
            split=split,
            with_text=with_text,
            overwrite=overwrite,
            on_progress=st.progress(0.0, "Exporting…").progress,
        )
        return "\n".join(exported.summary())

    if asked:
        drawing.act(export)
        st.rerun()


def _zipped(folder: Path) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
    return content.getvalue()
