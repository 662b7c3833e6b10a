"""A batch is a folder that never changes: some reports, and what the extractor found in their sentences."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import TypeVar

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hilum.extraction import Certainty, Entity, EntityType, Extraction, Relation
from hilum.kg import Tables
from hilum.labeling import Labeler
from hilum.labeling.labeler import texts_to_extract
from hilum.reports import parse_reports
from hilum.reports.histories import HISTORY_COLUMN
from hilum.reports.parsing import ParsedReport, Role, Section, Sentence, Status
from hilum.workspace.folder import Folder, new_id
from hilum.workspace.parquet import as_parquet, read_parquet, write_folder

Record = TypeVar("Record")

REPORTS_FILE = "reports.parquet"
SENTENCES_FILE = "sentences.parquet"
PARSED = "_parsed"  # a column of `ParsedReport`, under a name that no table's column is given
_STORED_TIME = "_time"  # since in a batch that an earlier release wrote, "time" is a column of the user's
_NOT_TEXT = ("sections", PARSED)
_PLACE = {"start": pa.int32(), "end": pa.int32()}
_PARSED_SENTENCE = {
    "text": pa.string(),
    **_PLACE,
    "section": pa.string(),
    "role": pa.string(),
    "is_doubtful": pa.bool_(),
    "anchors": pa.list_(pa.struct({"plain": pa.int32(), "given": pa.int32()})),
}
_TYPES = {
    "sections": pa.list_(pa.struct({"name": pa.string(), **_PLACE})),
    PARSED: pa.struct({"status": pa.string(), "sentences": pa.list_(pa.struct(_PARSED_SENTENCE))}),
}
_ENTITY = pa.struct({"type": pa.string(), "start": pa.int32(), "end": pa.int32(), "certainty": pa.string()})
_EXTRACTION = pa.struct(
    {
        "text": pa.string(),
        "entities": pa.list_(_ENTITY),
        "relations": pa.list_(pa.struct({"source": pa.int16(), "feature": pa.int16()})),
        "margin": pa.float32(),
        "fingerprint": pa.string(),
    }
)


@dataclass(frozen=True, kw_only=True)
class Batch:
    reports: pd.DataFrame  # as from `read_reports`, with the column `PARSED`
    extractions: dict[str, Extraction]
    fingerprints: dict[str, str | None]  # of the terms that each sentence held when it was extracted
    ontology_key: str  # of the ontology whose terms the extractor had

    @classmethod
    def extract(cls, reports: pd.DataFrame, labeler: Labeler, ontology_key: str) -> "Batch":
        reports = reports.assign(**{PARSED: pd.Series(parse_reports(reports), index=reports.index, dtype=object)})
        extractions = labeler.extract(texts_to_extract(reports[PARSED]))
        fingerprints = {text: labeler.extractor.fingerprint(text) for text in extractions}
        return cls(reports=reports, extractions=extractions, fingerprints=fingerprints, ontology_key=ontology_key)

    @classmethod
    def load(cls, folder: Folder, batch_id: str, only: Collection[str] | None = None) -> "Batch":
        """All of a batch, or `only` the reports with these ids."""
        reports = load_texts(folder, batch_id, only)
        stored = read_parquet(folder.batches / batch_id / SENTENCES_FILE)
        rows = stored.filter(pc.is_in(stored["text"], pa.array(texts_to_extract(reports[PARSED]), pa.string())))
        texts = rows["text"].to_pylist()
        entities = _records(rows["entities"], _entity)
        relations = _records(rows["relations"], Relation)
        extractions = map(Extraction, texts, entities, relations, rows["margin"].to_pylist())
        return cls(
            reports=reports,
            extractions=dict(zip(texts, extractions, strict=True)),
            fingerprints=dict(zip(texts, rows["fingerprint"].to_pylist(), strict=True)),
            ontology_key=stored.schema.metadata[b"ontology"].decode(),
        )

    @classmethod
    def gather(cls, folder: Folder, batch_ids: Iterable[str], report_ids: Collection[str]) -> "Batch":
        """Some reports, from whichever batches hold them."""
        batches = [cls.load(folder, batch_id, report_ids) for batch_id in batch_ids]
        return cls(
            reports=pd.concat([batch.reports for batch in batches if len(batch.reports)]).fillna(""),
            extractions={text: found for batch in batches for text, found in batch.extractions.items()},
            fingerprints={text: terms for batch in batches for text, terms in batch.fingerprints.items()},
            ontology_key="",
        )

    @cached_property
    def sentences(self) -> dict[str, list[Sentence]]:
        """By report, those about its film."""
        pairs = zip(self.reports["report_id"].tolist(), self.reports[PARSED], strict=True)
        return {report_id: parsed.film_sentences for report_id, parsed in pairs}

    def refreshed(self, labeler: Labeler, ontology_key: str) -> "Batch":
        """With the extractions of this ontology. Only the sentences whose terms differ are extracted again."""
        if ontology_key == self.ontology_key:
            return self
        fingerprints = {text: labeler.extractor.fingerprint(text) for text in self.fingerprints}
        stale = [text for text, old in self.fingerprints.items() if old is None or old != fingerprints[text]]
        extractions = self.extractions | labeler.extract(stale)
        return replace(self, extractions=extractions, fingerprints=fingerprints, ontology_key=ontology_key)

    def link(self, labeler: Labeler) -> Tables:
        return labeler.link(self.reports["report_id"].tolist(), self.reports[PARSED], self.extractions)

    def files(self) -> dict[str, bytes]:
        rows = [(*self.extractions[text], self.fingerprints[text]) for text in texts_to_extract(self.reports[PARSED])]
        sentences = pa.Table.from_struct_array(pa.array(rows, _EXTRACTION))
        sentences = sentences.replace_schema_metadata({"ontology": self.ontology_key})
        return {REPORTS_FILE: reports_file(self.reports), SENTENCES_FILE: as_parquet(sentences)}


def batches_without(folder: Folder, batch_ids: list[str], outdated: pd.DataFrame) -> list[str]:
    """The batches that remain once these reports are taken out. One that held any of them is written anew."""
    remaining_ids = []
    for batch_id in batch_ids:
        if batch_id not in outdated.index:
            remaining_ids.append(batch_id)
            continue
        batch = Batch.load(folder, batch_id)
        remaining = batch.reports[~batch.reports["report_id"].isin(outdated["report_id"])]
        if len(remaining):
            remaining_ids.append(new_id())
            write_folder(folder.batches / remaining_ids[-1], replace(batch, reports=remaining).files())
    return remaining_ids


def reports_file(reports: pd.DataFrame) -> bytes:
    columns = {
        str(name): pa.array(values.tolist(), _TYPES.get(str(name), pa.string())) for name, values in reports.items()
    }
    return as_parquet(_renamed(pa.table(columns), {"time": _STORED_TIME}))


def read_reports_file(folder: Folder, batch_id: str, without: Collection[str] = ()) -> pa.Table:
    """With its columns named as `read_reports` now names them."""
    table = read_parquet(folder.batches / batch_id / REPORTS_FILE, without)
    free_name = "source_time"
    while free_name in table.column_names:
        free_name = f"source_{free_name}"
    return _renamed(table, {"time": free_name, _STORED_TIME: "time"})


def _renamed(table: pa.Table, new_names: dict[str, str]) -> pa.Table:
    return table.rename_columns([new_names.get(name, name) for name in table.column_names])


def load_texts(folder: Folder, batch_id: str, only: Collection[str] | None = None) -> pd.DataFrame:
    """A batch's reports, with their sections, and what the parser made of them."""
    table = read_reports_file(folder, batch_id)
    if only is not None:
        table = table.filter(pc.is_in(table["report_id"], pa.array(only, pa.string())))
    statuses = map(Status, pc.struct_field(table[PARSED], "status").to_pylist())
    sentences = map(list, _records(pc.struct_field(table[PARSED], "sentences"), _sentence))
    reports: pd.DataFrame = table.drop_columns(list(_NOT_TEXT)).to_pandas()
    reports["sections"] = pd.Series(_records(table["sections"], Section), dtype=object)
    reports[PARSED] = pd.Series(list(map(ParsedReport, statuses, sentences)), dtype=object)
    return reports


def read_ids(folder: Folder, batch_id: str) -> list[str]:
    table = read_reports_file(folder, batch_id, without=["text", *_NOT_TEXT])
    return list(table["report_id"].to_pylist())


def read_stored_reports(folder: Folder, batch_ids: Iterable[str], *, with_history: bool = False) -> pd.DataFrame:
    """Every report with its details, as text, indexed by its batch."""
    left_out = _NOT_TEXT if with_history else (*_NOT_TEXT, HISTORY_COLUMN)
    tables = {batch_id: read_reports_file(folder, batch_id, without=left_out).to_pandas() for batch_id in batch_ids}
    if not tables:
        return pd.DataFrame(columns=["report_id", "text"], dtype=str)
    reports: pd.DataFrame = pd.concat(tables)
    return reports.droplevel(1).fillna("")


def read_sentences(folder: Folder, batch_ids: Iterable[str]) -> pd.Series:
    """Each different sentence, in alphabetical order."""
    texts: set[str] = set()
    for batch_id in batch_ids:
        table = read_parquet(
            folder.batches / batch_id / SENTENCES_FILE, without=("entities", "relations", "fingerprint")
        )
        texts.update(table["text"].to_pylist())
    return pd.Series(sorted(texts), dtype=str, name="text")


def _records(column: pa.ChunkedArray, make: Callable[..., Record]) -> list[tuple[Record, ...]]:
    """A column of lists of structs, read field by field, which is many times quicker than row by row."""
    fields = [field.to_pylist() for field in pc.list_flatten(column).flatten()]
    records = map(make, *fields)
    return [tuple(islice(records, length)) for length in pc.list_value_length(column).to_pylist()]


@lru_cache(maxsize=50_000)
def _entity(entity_type: str, start: int, end: int, certainty: str | None) -> Entity:
    return Entity(EntityType(entity_type), start, end, Certainty(certainty) if certainty else None)


def _sentence(
    text: str, start: int, end: int, section: str, role: str, is_doubtful: bool, anchors: list[dict[str, int]]
) -> Sentence:
    pairs = tuple([(anchor["plain"], anchor["given"]) for anchor in anchors])
    return Sentence(text, start, end, section, Role(role), is_doubtful, pairs)
