"""A dataset's text: each sentence with its findings and spans, which is what captioning works from."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.labeling import Labeler, Labeling, LabelSet
from hilum.ontology import Linker
from hilum.workspace import Storage
from hilum.workspace.batches import Batch, read_ids
from hilum.workspace.folder import Folder

_PLACE = {"start": pa.int32(), "end": pa.int32()}
_ROW = pa.struct(
    {
        "report_id": pa.string(),
        "section": pa.string(),
        "text": pa.string(),
        "start": pa.int32(),
        "findings": pa.list_(pa.struct(_PLACE | {"certainty": pa.string(), "disorders": pa.list_(pa.string())})),
        "spans": pa.list_(pa.struct(_PLACE | {"role": pa.string()})),
        "asserts": pa.list_(pa.struct({"label": pa.string(), "value": pa.int8()})),
    }
)
_ADJECTIVE_ENDINGS = ("ous", "ed", "ic")

_Asserted = list[tuple[int, str, int]]  # where a finding starts in its report, its label and its value


class _Job(NamedTuple):
    batch_id: str
    asserted: dict[str, _Asserted]  # by report


def describe_sentences(storage: Storage, labeling: Labeling, label_set: LabelSet, reports: pd.DataFrame) -> pa.Table:
    columns = [label.column for label in label_set.finding_labels]
    evidence = labeling.evidence_of(*columns, with_text=False).query("value != 0").dropna(subset="start")
    asserted: dict[str, _Asserted] = defaultdict(list)
    for report, start, label, value in evidence[["report_id", "start", "label", "value"]].to_numpy():
        asserted[report].append((start, label, value))

    wanted = set(reports["report_id"])
    work = partial(_describe_batch, folder=storage.folder, ontology_key=storage.site_ontology().key)
    with storage.folder.locked() as state:
        jobs = []
        for batch_id in state.batches:
            report_ids = wanted.intersection(read_ids(storage.folder, batch_id))
            if report_ids:
                jobs.append(_Job(batch_id, {report: asserted[report] for report in report_ids}))
        return pa.concat_tables(storage.labeler().map(work, jobs, report_count=len(wanted)))


def _describe_batch(labeler: Labeler, job: _Job, *, folder: Folder, ontology_key: str) -> pa.Table:
    batch = Batch.load(folder, job.batch_id, list(job.asserted)).refreshed(labeler, ontology_key)
    findings = {text: _findings(extraction, labeler) for text, extraction in batch.extractions.items()}
    spans = {text: _spans(extraction, labeler.linker) for text, extraction in batch.extractions.items()}
    rows = []
    for report, sentences in batch.sentences.items():
        for sentence in sentences:
            text = sentence.text
            place = range(sentence.start, sentence.end)
            cells = sorted({(label, value) for start, label, value in job.asserted[report] if int(start) in place})
            rows.append((report, sentence.section, text, sentence.start, findings[text], spans[text], cells))
    return pa.Table.from_struct_array(pa.array(rows, _ROW))


def _findings(sentence: Extraction, labeler: Labeler) -> list[tuple[int, int, str, list[str]]]:
    composer = labeler.composer.sentences
    rows: list[tuple[int, int, str, list[str]]] = []
    for finding in composer.findings(sentence.text, composer.mentions(sentence)):
        disorders = [disorder.id for disorder in finding.link.disorders]
        rows.append((finding.mention.start, finding.mention.end, finding.certainty, disorders))
    return rows


def _spans(sentence: Extraction, linker: Linker) -> list[tuple[int, int, str]]:
    """Each is a "term" of the ontology, or the "place" of something that is there."""
    scan = linker.lexicon.scan(sentence.text)
    spans = set()
    for term in scan.terms:
        # Only words that the ontology spells so, since a name may be one typo away from a term.
        if linker.lexicon.knows(scan.words[term.first : term.stop]):
            spans.add((scan.edges[2 * term.first], scan.edges[2 * term.stop - 1], "term"))
    for source, feature in sentence.relations:
        entity = sentence.entities[source]
        is_place = entity.type in (EntityType.ANATOMY, EntityType.LOCATION)
        is_denied = sentence.entities[feature].certainty is Certainty.ABSENT
        if is_place and not is_denied and _only_locates(sentence.words_of(source), sentence.words_of(feature), linker):
            spans.add((entity.start, entity.end, "place"))
    return sorted(spans)


def _only_locates(place: str, feature: str, linker: Linker) -> bool:
    """Whether the finding is the same without it. "Base" only locates an opacity, but "heart" makes cardiomegaly."""
    if feature.lower().endswith(_ADJECTIVE_ENDINGS):  # "the aorta is tortuous" needs its subject
        return False
    with_place = linker.compose(*linker.read(feature, (place,)))
    without_place = linker.compose(*linker.read(feature, ()))
    return with_place.disorders == without_place.disorders
