"""A dataset's text: each sentence with its findings and spans, which is what captioning works from."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import pyarrow as pa

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.labeling import Labelling, LabelSet
from hilum.labeling.findings import FindingReader
from hilum.ontology import Linker
from hilum.workspace.batches import Batch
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


def describe_sentences(
    workspace: Workspace, labelling: Labelling, label_set: LabelSet, ids: Collection[str]
) -> pa.Table:
    evidence = labelling.evidence_of(*(own.column for own in label_set.labels), with_text=False).dropna(subset="start")
    cells: dict[str, list[tuple[int, str, int]]] = defaultdict(list)
    for report, *cell in evidence.loc[evidence["value"] != 0, ["report_id", "start", "label", "value"]].to_numpy():
        cells[report].append((cell[0], cell[1], cell[2]))
    normal = {label.column for label in label_set.labels if label.is_normal}
    knowledge, tables = workspace.knowledge, [_SCHEMA.empty_table()]
    reader = FindingReader(knowledge.linker)
    with workspace.folder.locked() as state:
        for batch in (Batch.load(workspace.folder, own, ids) for own in state.batches):
            found = batch.under(knowledge.labeller_of(state), knowledge.key).extractions
            described = {text: _described(own, reader, knowledge.linker) for text, own in found.items()}
            rows = [
                (
                    report,
                    section,
                    text,
                    start,
                    *described[text],
                    sorted(
                        {
                            (label, value)
                            for at, label, value in cells.get(report, ())
                            if 0 <= at - start < len(text) and label not in normal
                        }
                    ),
                )
                for report, sentences in zip(batch.reports["report_id"].tolist(), batch.sentences(), strict=True)
                for text, start, section in sentences
            ]
            tables.append(pa.Table.from_struct_array(pa.array(rows, pa.struct(_SCHEMA))))
    return pa.concat_tables(tables)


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
