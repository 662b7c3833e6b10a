"""Find the reports in a RadGraph file, however it holds them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hilum.errors import InputError
from hilum.files import read_text

RADGRAPH_SUFFIXES = (".json", ".jsonl")


def report_records(path: Path) -> Iterator[tuple[str, Any]]:
    """Each report's record, unchecked, with what an error calls it: its id, or its position in the file."""
    documents = _json_documents(path)
    for number, document in enumerate(documents, 1):
        if not isinstance(document, dict) or _is_report(document):
            yield f"report {number}", document
            continue
        item = f"item {number}, " if len(documents) > 1 else ""  # the package numbers each call's reports from 0
        for report_id, record in document.items():
            yield f"{item}report {report_id}", record


def text_and_entities(record: Any) -> tuple[str, dict[str, Any]]:
    """A report's text, and its entities by their keys."""
    if "sentences" in record:
        return _from_dygie(record)
    annotated = record.get("labeler_1", record)  # where several people annotated it, the first
    return record["text"], annotated["entities"]


def _is_report(document: dict[str, Any]) -> bool:
    return isinstance(document.get("text"), str) or isinstance(document.get("sentences"), list)


def _json_documents(path: Path) -> list[Any]:
    """The items of a list, the lines of JSON Lines, or the one object that the file holds."""
    content = read_text(path)
    decoder = json.JSONDecoder()
    documents = []
    position = 0
    while position < len(content):
        if content[position].isspace():
            position += 1
            continue
        try:
            document, position = decoder.raw_decode(content, position)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {error.lineno}, is not RadGraph JSON, or any JSON. Correct it.") from error
        documents += document if isinstance(document, list) else [document]
    return documents


def _from_dygie(record: Any) -> tuple[str, dict[str, Any]]:
    """From the layout of the RadGraph-XL dataset, which has lists by sentence, and offsets into the whole report."""
    words = [word for sentence in record["sentences"] for word in sentence]
    text = " ".join(words)
    if text.split() != words:
        raise ValueError("A token is empty, or holds a space.")
    entities = {}
    for sentence in record["ner"]:
        for first, last, label, *_ in sentence:
            entities[f"{first}-{last}"] = {"label": label, "start_ix": first, "end_ix": last, "relations": []}
    for sentence in record.get("relations", ()):
        for first, last, target_first, target_last, name, *_ in sentence:
            entities[f"{first}-{last}"]["relations"].append([name, f"{target_first}-{target_last}"])
    return text, entities
