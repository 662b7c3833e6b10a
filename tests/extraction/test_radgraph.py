import json

import pytest

from hilum.errors import InputError
from hilum.extraction.formats.markup import parse_markup
from hilum.extraction.formats.radgraph import read_radgraph, write_radgraph


def one_word_entity(label, word, *relations):
    return {"label": label, "start_ix": word, "end_ix": word, "relations": relations}


@pytest.fixture
def report():
    entities = {
        "1": one_word_entity("OBS-DP", 0, ["modify", "4"]),
        "2": one_word_entity("ANAT-DP", 1, ["modify", "3"]),
        "3": one_word_entity("ANAT-DP", 2),
        "4": one_word_entity("OBS-U", 3, ["located_at", "3"]),
        "5": one_word_entity("ANAT-DP", 5),
        "6": one_word_entity("OBS-DP", 6, ["located_at", "5"]),
    }
    return {"text": "Small left pleural effusion . Lungs clear .", "entities": entities}


def test_radgraph_chains_become_relations_to_the_feature(tmp_path, linker, report):
    path = tmp_path / "r.json"
    path.write_text(json.dumps({"r": report}))
    markup = ["[Small|j] [left|l] [pleural|a] [effusion|?] .", "[Lungs|a] [clear|-] ."]
    sentences = [parse_markup(line) for line in markup]
    assert read_radgraph(path, linker) == [sentences]


def test_an_offset_outside_the_text_is_refused_with_its_report(tmp_path, linker, report):
    report["entities"]["4"]["end_ix"] = 99
    path = tmp_path / "r.json"
    path.write_text(json.dumps({"r": report}))
    with pytest.raises(InputError, match="report r, is not RadGraph"):
        read_radgraph(path, linker)


def read(tmp_path, linker, content):
    (tmp_path / "r.json").write_text(content if isinstance(content, str) else json.dumps(content))
    return read_radgraph(tmp_path / "r.json", linker)


def with_observations(text, *words):
    entities = {word: one_word_entity("OBS-DP", text.split().index(word)) for word in words}
    return {"text": text, "entities": entities}


def as_dygie(report):
    spans = {key: [entity["start_ix"], entity["end_ix"]] for key, entity in report["entities"].items()}
    ner = [[*spans[key], entity["label"]] for key, entity in report["entities"].items()]
    relations = [
        [*spans[key], *spans[target], name]
        for key, entity in report["entities"].items()
        for name, target in entity["relations"]
    ]
    return {"doc_key": 0, "sentences": [report["text"].split()], "ner": [ner], "relations": [relations]}


@pytest.mark.parametrize("two_of", [
    lambda report: [report, report],
    lambda report: [{"0": report}, {"0": report}],
    lambda report: {"text": report, "sentences": report},
    lambda report: f"{json.dumps(report)}\n\n{json.dumps({'0': report})}\n",
    lambda report: f"{json.dumps(as_dygie(report))}\n" * 2,
])  # fmt: skip
def test_reports_may_be_held_in_any_way(tmp_path, linker, report, two_of):
    assert read(tmp_path, linker, two_of(report)) == read(tmp_path, linker, {"r": report}) * 2


@pytest.mark.parametrize("anatomy", ["definitely present", "uncertain", "definitely absent"])
@pytest.mark.parametrize(
    ("certainty", "mark"), [("definitely present", "+"), ("uncertain", "?"), ("definitely absent", "-")]
)
def test_the_labels_of_radgraph_xl(tmp_path, linker, anatomy, certainty, mark):
    entities = {
        "1": one_word_entity("Anatomy::definitely present", 1, ["modify", "2"]),
        "2": one_word_entity(f"Anatomy::{anatomy}", 2),
        "3": one_word_entity(f"Observation::{certainty}", 3, ["located_at", "2"]),
    }
    record = {"text": "The left pleural fluid has gone .", "entities": entities, "data_source": None}
    assert read(tmp_path, linker, {"0": record}) == [
        [parse_markup(f"The [left|l] [pleural|a] [fluid|{mark}] has gone .")]
    ]


@pytest.mark.parametrize(("label", "first", "last", "relations", "markup"), [
    ("Observation::measurement::definitely present", 1, 4, [["modify", "2"]], "A [1.5 cm|j] [nodule|+] ."),
    ("Anatomy::measurement::definitely present", 1, 4, [["modify", "2"]], "A [1.5 cm|j] [nodule|+] ."),
    ("Observation::measurement::uncertain", 1, 4, [], "A 1.5 cm [nodule|+] ."),
    ("OBS-DP", 3, 4, [["modify", "2"]], "A [1.5 cm|j] [nodule|+] ."),
    ("OBS-DP", 4, 5, [], "A 1.5 [cm nodule|+] ."),
])  # fmt: skip
def test_a_size_is_whole_and_never_a_feature_and_nothing_overlaps(
    tmp_path, linker, label, first, last, relations, markup
):
    size = {"label": label, "start_ix": first, "end_ix": last, "relations": relations}
    record = {"text": "A 1 . 5 cm nodule .", "entities": {"1": size, "2": one_word_entity("OBS-DP", 5)}}
    assert read(tmp_path, linker, record) == [[parse_markup(markup)]]


@pytest.mark.parametrize(("text", "sentences"), [
    (
        "FINAL REPORT INDICATION : Pneumonia and effusion . COMPARISON : None . "
        "FINDINGS : PA view . There is a 1 . 5 cm nodule .",
        ["PA view .", "There is a 1.5 cm nodule ."],
    ),
    ("HISTORY : Edema FINDINGS : A nodule . NOTIFICATION : Told of pneumonia .", ["A nodule ."]),
    ("FINDINGS : Mild edema . IMPRESSION : 1 . A nodule . 2 . As above .", ["A nodule .", "As above ."]),
    ("Pneumonia ? COMPARISON : Film with edema . A nodule .", ["A nodule ."]),
    ("PA view . A nodule .", ["PA view .", "A nodule ."]),
    ("A 2 . 1 x 1 . 4 cm nodule vs . scar , e . g . old .", ["A 2.1 x 1.4 cm nodule vs. scar , e.g. old ."]),
    ("1 . A nodule by rib 7 . 2 . As above .", ["A nodule by rib 7 .", "As above ."]),
    ("Ratio 0 . 55 . A nodule since 2019 . 2 views .", ["Ratio 0.55 .", "A nodule since 2019 .", "2 views ."]),
])  # fmt: skip
def test_only_whole_sentences_that_were_annotated_are_read(tmp_path, linker, text, sentences):
    [found] = read(tmp_path, linker, with_observations(text, "nodule"))
    assert [sentence.text for sentence in found] == sentences
    assert [sentence.words_of(0) for sentence in found if sentence.entities] == ["nodule"]


def test_sentences_that_share_an_entity_are_left_out(tmp_path, linker):
    record = with_observations("Old scar . New mass . A nodule .", "scar", "nodule")
    record["entities"]["scar"]["end_ix"] = 3
    assert read(tmp_path, linker, record) == [[parse_markup("A [nodule|+] .")]]


@pytest.mark.parametrize(("content", "place"), [
    ('{"text": "Secret", "entities": {}}\n{"text": Secret}', "line 2"),
    ([{"text": "Secret", "entities": {}}, "Secret"], "report 2"),
    ([{"0": {"text": "Secret", "entities": {}}}, {"0": {"text": "Secret"}}], "item 2, report 0"),
    ({"text": "Secret", "entities": {"1": one_word_entity("Observation::likely", 0)}}, "report 1"),
    ({"sentences": [["Secret word"]], "ner": [[]]}, "report 1"),
])  # fmt: skip
def test_a_broken_report_is_named_and_not_quoted(tmp_path, linker, content, place):
    with pytest.raises(InputError, match=f"{place}, is not RadGraph") as error:
        read(tmp_path, linker, content)
    assert "Secret" not in str(error.value)


def test_radgraph_survives_a_round_trip(tmp_path, linker):
    markup = ["[Hazy|j1] [left|l1] [lower lobe|a1] [opacity|+1] may be [edema|?2<1] .", "[Heart|a] [normal|-] ."]
    sentences = [parse_markup(line) for line in markup]
    write_radgraph({"r": sentences}, tmp_path / "r.json", linker)
    assert read_radgraph(tmp_path / "r.json", linker) == [sentences]
