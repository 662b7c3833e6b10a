"""A batch is a folder that never changes: some reports, and what the extractor found in their sentences."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import TypeVar

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hilum.errors import InputError, did_you_mean, some
from hilum.extraction import Certainty, Entity, EntityType, Extraction, Relation
from hilum.files import plain_name
from hilum.kg import Tables
from hilum.labeling import Labeller
from hilum.labeling.reading import Sentence, sentence_spans, sentences_at
from hilum.reports import Section
from hilum.workspace.folder import Folder, as_parquet, read_parquet

T = TypeVar("T")
STATUSES = "statuses"
_REPORTS, _SENTENCES = "reports.parquet", "sentences.parquet"
_SPAN_COLUMNS = ("sections", "sentences")
_SPANS = pa.list_(pa.struct({"name": pa.string(), "start": pa.int32(), "end": pa.int32()}))
_ENTITY = pa.struct({"type": pa.string(), "start": pa.int32(), "end": pa.int32(), "certainty": pa.string()})
_SENTENCE = pa.schema(
    {
        "text": pa.string(),
        "entities": pa.list_(_ENTITY),
        "relations": pa.list_(pa.struct({"source": pa.int16(), "feature": pa.int16()})),
        "margin": pa.float32(),
        "fingerprint": pa.string(),
    }
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Batch:
    reports: pd.DataFrame  # as from `read_reports`, with the spans of their `sentences`
    extractions: dict[str, Extraction]
    fingerprints: dict[str, str | None]
    ontology_key: str  # of the ontology whose terms the extractor had

    @classmethod
    def extract(cls, reports: pd.DataFrame, labeller: Labeller, ontology_key: str) -> "Batch":
        spans = map(sentence_spans, reports["text"].tolist(), reports["sections"].tolist())
        reports = reports.assign(sentences=pd.Series(list(spans), index=reports.index))
        extractions = labeller.extract(sentence.text for own in _sentences(reports) for sentence in own)
        fingerprints = {text: labeller.extractor.fingerprint(text) for text in extractions}
        return cls(reports=reports, extractions=extractions, fingerprints=fingerprints, ontology_key=ontology_key)

    @classmethod
    def joined(cls, batches: list["Batch"]) -> "Batch":
        return cls(
            reports=pd.concat([batch.reports for batch in batches if len(batch.reports)]).fillna(""),
            extractions={text: own for batch in batches for text, own in batch.extractions.items()},
            fingerprints={text: own for batch in batches for text, own in batch.fingerprints.items()},
            ontology_key="",
        )

    def sentences(self) -> list[list[Sentence]]:
        return _sentences(self.reports)

    def under(self, labeller: Labeller, ontology_key: str) -> "Batch":
        """With the extractions of this ontology. Only the sentences whose terms differ are read again."""
        if ontology_key == self.ontology_key:
            return self
        now = {text: labeller.extractor.fingerprint(text) for text in self.fingerprints}
        stale = (text for text, old in self.fingerprints.items() if old is None or old != now[text])
        return replace(
            self, extractions=self.extractions | labeller.extract(stale), fingerprints=now, ontology_key=ontology_key
        )

    def link(self, labeller: Labeller) -> Tables:
        """The tables of its findings, and of its reports' statuses."""
        statuses, tables = labeller.link(self.reports, self.sentences(), self.extractions)
        return tables | {STATUSES: pa.table({"status": pa.array(statuses, pa.string())})}

    def files(self) -> dict[str, bytes]:
        columns = {
            str(name): pa.array(values.tolist(), _SPANS if name in _SPAN_COLUMNS else pa.string())
            for name, values in self.reports.items()
        }
        texts = dict.fromkeys(sentence.text for own in self.sentences() for sentence in own)
        rows = [(*self.extractions[text], self.fingerprints[text]) for text in texts]
        sentences = pa.Table.from_struct_array(pa.array(rows, pa.struct(_SENTENCE)))
        sentences = sentences.replace_schema_metadata({"ontology": self.ontology_key})
        return {_REPORTS: as_parquet(pa.table(columns)), _SENTENCES: as_parquet(sentences)}

    @classmethod
    def load(cls, folder: Folder, batch_id: str, only: Collection[str] | None = None) -> "Batch":
        """All of a batch, or `only` the reports with these ids."""
        reports, sentences = load_texts(folder, batch_id, only), read_parquet(folder.batches / batch_id / _SENTENCES)
        needed = pa.array({sentence.text for own in _sentences(reports) for sentence in own}, pa.string())
        rows = sentences.filter(pc.is_in(sentences["text"], needed))
        texts, margins = rows["text"].to_pylist(), rows["margin"].to_pylist()
        entities, relations = _records(rows["entities"], _entity), _records(rows["relations"], Relation)
        return cls(
            reports=reports,
            extractions=dict(zip(texts, map(Extraction, texts, entities, relations, margins), strict=True)),
            fingerprints=dict(zip(texts, rows["fingerprint"].to_pylist(), strict=True)),
            ontology_key=sentences.schema.metadata[b"ontology"].decode(),
        )


def load_texts(folder: Folder, batch_id: str, only: Collection[str] | None = None) -> pd.DataFrame:
    """A batch's reports, with the spans of their sections and sentences."""
    table = read_parquet(folder.batches / batch_id / _REPORTS)
    if only is not None:
        table = table.filter(pc.is_in(table["report_id"], pa.array(only, pa.string())))
    spans = {name: pd.Series(_records(table[name], Section), dtype=object) for name in _SPAN_COLUMNS}
    reports: pd.DataFrame = table.drop_columns(list(_SPAN_COLUMNS)).to_pandas().assign(**spans)
    return reports


def load_reports(folder: Folder, batch_ids: Iterable[str], only: Collection[str]) -> Batch:
    """Some reports, from whichever batches hold them."""
    return Batch.joined([Batch.load(folder, own, only) for own in batch_ids])


def read_ids(folder: Folder, batch_id: str) -> list[str]:
    return list(
        read_parquet(folder.batches / batch_id / _REPORTS, without=["text", *_SPAN_COLUMNS])["report_id"].to_pylist()
    )


def read_stored_reports(folder: Folder, batch_ids: Iterable[str]) -> pd.DataFrame:
    """Every report with its details, as text, indexed by its batch."""
    tables = {
        own: read_parquet(folder.batches / own / _REPORTS, without=_SPAN_COLUMNS).to_pandas() for own in batch_ids
    }
    if not tables:
        return pd.DataFrame(columns=["report_id", "text"], dtype=str)
    reports: pd.DataFrame = pd.concat(tables)
    return reports.droplevel(1).fillna("")


def patients_of(reports: pd.DataFrame) -> pd.Series:
    """Each stored report's patient, or an empty text."""
    return reports["patient_id"] if "patient_id" in reports else pd.Series("", index=reports.index, dtype=str)


def column_named(reports: pd.DataFrame, given: str) -> str:
    name = next((own for own in (f"source_{plain_name(given)}", plain_name(given)) if own in reports), None)
    if name is None:
        others = reports.columns.drop(["report_id", "text"])
        raise InputError(f"The reports have no column '{given}', only {some(others, 12)}.{did_you_mean(given, others)}")
    return name


def read_sentences(folder: Folder, batch_ids: Iterable[str]) -> pd.DataFrame:
    """Each different sentence's text and margin."""
    unused = ("entities", "relations", "fingerprint")
    tables = [read_parquet(folder.batches / own / _SENTENCES, without=unused) for own in batch_ids] or [
        _SENTENCE.empty_table()
    ]
    sentences: pd.DataFrame = pa.concat_tables(tables).select(["text", "margin"]).to_pandas()
    return sentences.drop_duplicates("text").sort_values("text", ignore_index=True)


def _sentences(reports: pd.DataFrame) -> list[list[Sentence]]:
    return list(map(sentences_at, reports["text"].tolist(), reports["sentences"]))


def _records(column: pa.ChunkedArray, make: Callable[..., T]) -> list[tuple[T, ...]]:
    """A column of lists of structs, read field by field, which is many times quicker than row by row."""
    records = map(make, *(field.to_pylist() for field in pc.list_flatten(column).flatten()))
    return [tuple(islice(records, length)) for length in pc.list_value_length(column).to_pylist()]


@lru_cache(maxsize=50_000)
def _entity(type_: str, start: int, end: int, certainty: str | None) -> Entity:
    return Entity(EntityType(type_), start, end, Certainty(certainty) if certainty else None)
