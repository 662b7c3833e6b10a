"""A dataset's text: each sentence with its findings and spans, which is what captioning works from."""

from collections import defaultdict
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.labeling import Labeller, Labelling, LabelSet
from hilum.labeling.findings import FindingReader
from hilum.ontology import Linker
from hilum.parallel import executor_for, map_batches
from hilum.workspace.batches import Batch, read_ids
from hilum.workspace.folder import Folder
from hilum.workspace.workspace import Workspace

_PLACE = {"start": pa.int32(), "end": pa.int32()}
_SCHEMA = pa.schema(
    {
        **dict.fromkeys(["report_id", "section", "text"], pa.string()),
        "start": pa.int32(),
        "findings": pa.list_(pa.struct(_PLACE | {"certainty": pa.string(), "disorders": pa.list_(pa.string())})),
        "spans": pa.list_(pa.struct(_PLACE | {"role": pa.string()})),
        "asserts": pa.list_(pa.struct({"label": pa.string(), "value": pa.int8()})),
    }
)

_Cells = dict[str, list[tuple[int, str, int]]]  # by report: where a finding starts, its label and its value


def describe_sentences(workspace: Workspace, labelling: Labelling, label_set: LabelSet, ids: set[str]) -> pa.Table:
    columns = [own.column for own in label_set.labels if not own.is_normal]
    evidence: pd.DataFrame = labelling.evidence_of(*columns, with_text=False).query("value != 0").dropna(subset="start")
    cells: _Cells = defaultdict(list)
    for report, start, label, value in evidence[["report_id", "start", "label", "value"]].to_numpy():
        cells[report].append((start, label, value))
    folder, knowledge = workspace.folder, workspace.knowledge
    with folder.locked() as state, executor_for(len(ids)) as executor:
        members = ((own, ids.intersection(read_ids(folder, own))) for own in state.batches)
        jobs = [(own, {report: cells[report] for report in reports}) for own, reports in members if reports]
        work = partial(_describe_batch, knowledge.labeller_of(state), folder, knowledge.key)
        return pa.concat_tables(map_batches(work, jobs, executor))


def _describe_batch(labeller: Labeller, folder: Folder, key: str, job: tuple[str, _Cells]) -> pa.Table:
    (batch_id, cells), labeller = job, labeller.here()
    batch, reader = Batch.load(folder, batch_id, list(cells)).under(labeller, key), labeller.reader.findings
    described = {text: _described(own, reader, labeller.linker) for text, own in batch.extractions.items()}
    rows = []
    for report, sentences in zip(batch.reports["report_id"].tolist(), batch.sentences(), strict=True):
        for text, start, section in sentences:
            asserts = sorted({(label, value) for at, label, value in cells[report] if 0 <= at - start < len(text)})
            rows.append((report, section, text, start, *described[text], asserts))
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(_SCHEMA)))


def _described(sentence: Extraction, reader: FindingReader, linker: Linker) -> tuple[list[Any], list[Any]]:
    """Its findings; and its spans, each a "term" of the ontology or the "place" of something that is there."""
    findings = [
        (own.mention.start, own.mention.end, own.certainty, [disorder.id for disorder in own.meaning.link.disorders])
        for own in reader.read(sentence.text, reader.mentions(sentence))
    ]
    scan, entities = linker.lexicon.scan(sentence.text), sentence.entities
    # Only words that the ontology spells so, since a name may be one slip away from a term.
    exact = (own for own in scan.terms if linker.lexicon.knows(scan.words[own.first : own.stop]))
    spans = [(scan.edges[2 * own.first], scan.edges[2 * own.stop - 1], "term") for own in exact]
    for source, feature in sentence.relations:
        is_place = entities[source].type in (EntityType.ANATOMY, EntityType.LOCATION)
        if (
            is_place
            and entities[feature].certainty is not Certainty.ABSENT
            and _only_locates(sentence, source, feature, linker)
        ):
            spans.append((entities[source].start, entities[source].end, "place"))
    return findings, sorted(set(spans))


def _only_locates(sentence: Extraction, place: int, feature: int, linker: Linker) -> bool:
    """Whether the finding is the same without it. "Base" only locates an opacity, but "heart" makes cardiomegaly."""
    if sentence.words_of(feature).lower().endswith(("ous", "ed", "ic")):  # "the aorta is tortuous" needs its subject
        return False
    with_it, without = (linker.read(sentence.words_of(feature), own) for own in ((sentence.words_of(place),), ()))
    return linker.compose(*with_it).disorders == linker.compose(*without).disorders
