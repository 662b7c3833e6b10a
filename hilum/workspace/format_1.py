"""Bring a workspace of format 1 to format 2. Its cells, decisions, reviews and splits stay as they are.

Format 1 stored only where each labelled sentence lay, and told other languages and body parts while linking. Format 2
stores each sentence, and each report's status. Only `hilum reread` parses the reports anew.
"""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hilum.ontology import Kind, Linker
from hilum.reports.parsing import IMPRESSION, ParsedReport, Section, Sentence, Status
from hilum.workspace.batches import PARSED, REPORTS_FILE, SENTENCES_FILE, read_reports_file, reports_file
from hilum.workspace.folder import Folder, delete_all_but, new_id
from hilum.workspace.parquet import as_parquet, read_parquet, write_folder
from hilum.workspace.settings import FORMAT

_LANGUAGES = tomllib.loads(Path(__file__).with_name("format_1_languages.toml").read_text(encoding="utf-8"))
_OTHER_SPACE = re.compile(r"[^\S ]")
_TITLE = re.compile(r"(?i)\b(?:technique|exam|examination|procedure|study|protocol)\s*:\s*(.{0,200})")


def upgrade(folder: Folder, linker: Linker) -> None:
    """Whole or not at all: the new batches count only once the state names them."""
    with folder.locked() as state:
        if state.format < FORMAT:
            statuses = _Statuses(linker)
            batch_ids = [_upgraded_batch(folder, batch_id, statuses) for batch_id in state.batches]
            folder.commit(replace(state, format=FORMAT, batches=batch_ids))
            delete_all_but(folder.batches, set(batch_ids))
        folder.mark_format()


def _upgraded_batch(folder: Folder, batch_id: str, statuses: "_Statuses") -> str:
    table = read_reports_file(folder, batch_id)
    reports: pd.DataFrame = table.drop_columns(["sections", "sentences"]).to_pandas()
    columns = []
    parsed = []
    for text, sections, spans in zip(
        *(table[name].to_pylist() for name in ("text", "sections", "sentences")), strict=True
    ):
        flat = _OTHER_SPACE.sub(" ", text)
        sentences = [
            Sentence(flat[span["start"] : span["end"]], span["start"], span["end"], span["name"]) for span in spans
        ]
        parsed.append(ParsedReport(statuses.of(text, sentences), sentences))
        came_from_impression_column = sections and sections[0]["name"] == IMPRESSION and sections[0]["start"] == 0
        columns.append([Section(IMPRESSION, 0, len(text))] if came_from_impression_column else [])
    reports["sections"] = pd.Series(columns, dtype=object)
    reports[PARSED] = pd.Series(parsed, dtype=object)
    extractions = as_parquet(read_parquet(folder.batches / batch_id / SENTENCES_FILE))
    new_batch_id = new_id()
    write_folder(folder.batches / new_batch_id, {REPORTS_FILE: reports_file(reports), SENTENCES_FILE: extractions})
    return new_batch_id


class _Statuses:
    """The reports that format 1 gave no cells, which must not gain any by the upgrade."""

    def __init__(self, linker: Linker) -> None:
        self._lexicon = linker.lexicon
        ontology = linker.ontology
        self._outside = {
            concept for concept in ontology.concepts.values() if ontology.has_flag(concept, "outsideChest")
        }
        thorax = ontology.concepts[Kind.ANATOMY, "thorax"]
        parts = {part for part in ontology.of_kind(Kind.ANATOMY) if thorax in ontology.above(part)}
        sited = [disorder for disorder in ontology.of_kind(Kind.DISORDER) if ontology.homes(disorder)]
        self._of_chest = parts | {disorder for disorder in sited if parts.issuperset(ontology.homes(disorder))}

    def of(self, text: str, sentences: list[Sentence]) -> Status:
        if not sentences:
            return Status.EMPTY
        scans = [self._lexicon.scan(sentence.text) for sentence in sentences]
        words = {word.lower() for scan in scans for word in scan.words}
        foreign = words.intersection([*_LANGUAGES["denials"], *_LANGUAGES["common"]])
        is_english = len(words.intersection(_LANGUAGES["english"])) >= 2
        if not is_english and (len(foreign) >= 3 or foreign.intersection(_LANGUAGES["denials"])):
            return Status.OTHER_LANGUAGE
        headed_title = _TITLE.search(text)
        title = headed_title[1] if headed_title else text.strip().partition("\n")[0].partition(":")[0][:200]
        named = {
            concept for scan in (*scans, self._lexicon.scan(title)) for term in scan.terms for concept in term.concepts
        }
        return Status.OTHER_EXAM if named & self._outside and not named & self._of_chest else Status.READ
