"""A batch is a folder that never changes: some reports, and what the extractor found in their sentences."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from hilum.errors import InputError
from hilum.extraction import Certainty, Entity, EntityType, Extraction, Extractor, Relation, extract_in_steps
from hilum.files import replacing
from hilum.labeling import Progress, quietly
from hilum.labeling.reading import Sentence, sentence_spans, sentences_at
from hilum.reports import Section
from hilum.workspace.folder import Folder, new_id

_REPORTS, _SENTENCES = "reports.parquet", "sentences.parquet"
_SPAN_COLUMNS = ("sections", "sentences")
_SPANS = pa.list_(pa.struct({"name": pa.string(), "start": pa.int32(), "end": pa.int32()}))
_ENTITY = pa.struct({"type": pa.string(), "start": pa.int32(), "end": pa.int32(), "certainty": pa.string()})
_SENTENCE = pa.schema(
    {
        "text": pa.string(),
        "entities": pa.list_(_ENTITY),
        "relations": pa.list_(pa.struct({"source": pa.int16(), "feature": pa.int16()})),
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
    def extract(cls, reports: pd.DataFrame, extractor: Extractor, ontology_key: str, on_progress: Progress) -> "Batch":
        spans = map(sentence_spans, reports["text"].tolist(), reports["sections"].tolist())
        reports = reports.assign(sentences=pd.Series(list(spans), index=reports.index))
        texts = (sentence.text for own in _sentences(reports) for sentence in own)
        extractions = extract_in_steps(extractor, texts, on_progress)
        fingerprints = {text: extractor.fingerprint(text) for text in extractions}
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

    def extractions_with(self, extractor: Extractor) -> dict[str, Extraction]:
        """The extractions under another ontology. Only the sentences whose terms differ are read again."""
        stale = (text for text, old in self.fingerprints.items() if old is None or old != extractor.fingerprint(text))
        return self.extractions | extract_in_steps(extractor, stale, quietly)

    def save(self, folder: Folder) -> str:
        """Write the batch under a new id. It counts only once the state names it."""
        columns = {
            str(name): pa.array(values.tolist(), _SPANS if name in _SPAN_COLUMNS else pa.string())
            for name, values in self.reports.items()
        }
        texts = dict.fromkeys(sentence.text for own in self.sentences() for sentence in own)
        rows = [(*self.extractions[text], self.fingerprints[text]) for text in texts]
        sentences = pa.Table.from_struct_array(pa.array(rows, pa.struct(_SENTENCE)))
        path = folder.batches / new_id()
        path.mkdir()
        tables = {
            _REPORTS: pa.table(columns),
            _SENTENCES: sentences.replace_schema_metadata({"ontology": self.ontology_key}),
        }
        for name, table in tables.items():
            with replacing(path / name) as draft:
                pq.write_table(table, draft, compression="zstd", write_page_checksum=True)
        return path.name

    @classmethod
    def load(cls, folder: Folder, batch_id: str, only: Collection[str] | None = None) -> "Batch":
        """All of a batch, or `only` the reports with these ids."""
        table = _read(folder.batches / batch_id / _REPORTS)
        if only is not None:
            table = table.filter(pc.is_in(table["report_id"], pa.array(only, pa.string())))
        spans = {name: [[Section(**span) for span in own] for own in table[name].to_pylist()] for name in _SPAN_COLUMNS}
        sentences = _read(folder.batches / batch_id / _SENTENCES)
        reports = table.drop_columns(list(_SPAN_COLUMNS)).to_pandas().assign(**spans)
        needed = pa.array({sentence.text for own in _sentences(reports) for sentence in own}, pa.string())
        rows = sentences.filter(pc.is_in(sentences["text"], needed)).to_pylist()
        return cls(
            reports=reports,
            extractions={row["text"]: _extraction(**row) for row in rows},
            fingerprints={row["text"]: row["fingerprint"] for row in rows},
            ontology_key=sentences.schema.metadata[b"ontology"].decode(),
        )


def read_stored_reports(folder: Folder, batch_ids: Iterable[str]) -> pd.DataFrame:
    """Every report with its details, as text, indexed by its batch."""
    tables = {own: _read(folder.batches / own / _REPORTS, without=_SPAN_COLUMNS).to_pandas() for own in batch_ids}
    if not tables:
        return pd.DataFrame(columns=["report_id", "text"], dtype=str)
    reports: pd.DataFrame = pd.concat(tables)
    return reports.droplevel(1).fillna("")


def patients_of(reports: pd.DataFrame) -> pd.Series:
    """Each stored report's patient, or an empty text."""
    return reports["patient_id"] if "patient_id" in reports else pd.Series("", index=reports.index, dtype=str)


def read_sentences(folder: Folder, batch_ids: Iterable[str]) -> pd.Series:
    unused = [name for name in _SENTENCE.names if name != "text"]
    texts = (_read(folder.batches / own / _SENTENCES, without=unused)["text"].to_pylist() for own in batch_ids)
    return pd.Series(sorted({text for own in texts for text in own}), dtype=str)


def _sentences(reports: pd.DataFrame) -> list[list[Sentence]]:
    return list(map(sentences_at, reports["text"].tolist(), reports["sentences"]))


def _extraction(text: str, entities: list[dict[str, str]], relations: list[dict[str, int]], **_: object) -> Extraction:
    return Extraction(
        text,
        tuple(
            Entity(EntityType(type_), int(start), int(end), Certainty(certainty) if certainty else None)
            for type_, start, end, certainty in map(dict.values, entities)
        ),
        tuple(Relation(**relation) for relation in relations),
    )


def _read(path: Path, without: Iterable[str] = ()) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read([name for name in file.schema_arrow.names if name not in without])
    except (OSError, pa.ArrowException):
        raise InputError(f"{path} is missing or damaged. Restore it from a backup.") from None
