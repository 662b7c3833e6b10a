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


def test_radgraph_survives_a_round_trip(tmp_path, linker):
    markup = ["[Hazy|j1] [left|l1] [lower lobe|a1] [opacity|+1] may be [edema|?2<1] .", "[Heart|a] [normal|-] ."]
    sentences = [parse_markup(line) for line in markup]
    write_radgraph({"r": sentences}, tmp_path / "r.json", linker)
    assert read_radgraph(tmp_path / "r.json", linker) == [sentences]
