import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hilum.errors import InputError
from hilum.extraction import SHIPPED_MODEL, EntityType, make_extractor
from hilum.extraction.formats.markup import parse_markup
from hilum.extraction.formats.radgraph import read_radgraph, write_radgraph
from hilum.extraction.scoring import score_extractions
from hilum.extraction.training.augment import Augmenter
from hilum.extraction.training.corpus import read_corpus
from hilum.ontology import WORD


@pytest.fixture(scope="module")
def reader(extractor, linker):
    return make_extractor(extractor, linker)


def assert_sound(sentence):
    edges = [edge for entity in sentence.entities for edge in (entity.start, entity.end)]
    assert edges == sorted(edges)
    assert set(edges) <= {edge for word in WORD.finditer(sentence.text) for edge in word.span()}
    assert all((entity.type is EntityType.FEATURE) == bool(entity.certainty) for entity in sentence.entities)
    assert all(source != to and sentence.entities[to].type is EntityType.FEATURE for source, to in sentence.relations)


@pytest.mark.parametrize("markup", [
    "[Small|j] [left|l] [pleural|a] [effusion|+].",
    "No [focal|j1] [consolidation|-1] or [pneumothorax|-2].",
    "The [heart|a] is [mildly|j] [enlarged|+].",
    "[Right|l1] [lower lobe|a1] [opacity|+1] may represent [pneumonia|?2<1].",
])  # fmt: skip
def test_both_extractors_give_the_same_structure(reader, markup):
    expected = parse_markup(markup)
    assert reader.extract([expected.text])[0][:3] == expected[:3]


def test_a_sentence_is_read_the_same_whatever_surrounds_it(reader):
    sentences = [sentence.text for sentence in read_corpus("test")]
    together = reader.extract(sentences)
    assert [own[:3] for own in together[::3]] == [reader.extract([sentence])[0][:3] for sentence in sentences[::3]]


WORDS = ["no", "or", ",", ":", "?", "left", "effusion", "heart", "enlarged", "tip", "none", "and", "8 mm", "this", "-"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=15).map(" ".join))
def test_any_text_gives_a_sound_extraction(reader, text):
    assert_sound(reader.extract([text])[0])


def test_the_shipped_model_is_small_and_accurate(linker):
    test = read_corpus("test")
    scores = score_extractions(make_extractor("bert", linker).extract([sentence.text for sentence in test]), test)
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) <= 25_000_000
    assert scores["entities"] >= 0.93
    assert scores["relations"] >= 0.87


def test_scores_count_exact_matches():
    truth = [parse_markup("[left|l] [effusion|+] [here|a]")]
    found = [parse_markup("[left|l] [effusion|-] here")]
    assert score_extractions(found, truth) == {"entities": 0.8, "features with certainty": 0, "relations": 2 / 3}


def test_variation_keeps_annotations_sound(linker):
    corpus = read_corpus("train")
    augmenter = Augmenter(corpus, linker, random.Random(0))
    varied = [augmenter.vary(sentence) for sentence in corpus]
    for sentence in varied:
        assert_sound(sentence)
    assert len({sentence.text for sentence in varied} - {sentence.text for sentence in corpus}) > len(corpus) / 2


@pytest.mark.parametrize(("line", "message"), [
    ("[effusion|x]", "column 1 is not part"),
    ("[eff|+]usion", "whole words"),
    ("[mass|+] [edema|+]", "number of its own"),
    ("[left|l] [mass|+1] [edema|+2]", "needs the numbers"),
    ("[left|l3] [mass|+1] [edema|+2]", "names 3"),
    ("[mass|+1<1]", "names 1"),
])  # fmt: skip
def test_bad_markup_is_explained(line, message):
    with pytest.raises(InputError, match=message):
        parse_markup(line)


@given(st.lists(st.sampled_from([*"[]|+-?~alj012< \\", "mass", "[a|+1]", "[b|-2<1]", "[c|l12]"])).map("".join))
def test_any_line_is_refused_or_sound(line):
    try:
        sentence = parse_markup(line)
    except InputError:
        return
    assert_sound(sentence)


def test_radgraph_chains_become_relations_to_the_feature(tmp_path, linker):
    def entity(label, at, *relations):
        return {"label": label, "start_ix": at, "end_ix": at, "relations": relations}

    entities = {
        "1": entity("OBS-DP", 0, ["modify", "4"]),
        "2": entity("ANAT-DP", 1, ["modify", "3"]),
        "3": entity("ANAT-DP", 2),
        "4": entity("OBS-U", 3, ["located_at", "3"]),
        "5": entity("ANAT-DP", 5),
        "6": entity("OBS-DP", 6, ["located_at", "5"]),
    }
    report = {"text": "Small left pleural effusion . Lungs clear .", "entities": entities}
    (tmp_path / "r.json").write_text(json.dumps({"r": report}))
    expected = ["[Small|j] [left|l] [pleural|a] [effusion|?] .", "[Lungs|a] [clear|-] ."]
    assert read_radgraph(tmp_path / "r.json", linker) == [list(map(parse_markup, expected))]

    entities["4"]["end_ix"] = 99
    (tmp_path / "r.json").write_text(json.dumps({"r": report}))
    with pytest.raises(InputError, match="report r, is not RadGraph"):
        read_radgraph(tmp_path / "r.json", linker)


def test_radgraph_survives_a_round_trip(tmp_path, linker):
    markup = ["[Hazy|j1] [left|l1] [lower lobe|a1] [opacity|+1] may be [edema|?2<1] .", "[Heart|a] [normal|-] ."]
    sentences = list(map(parse_markup, markup))
    write_radgraph({"r": sentences}, tmp_path / "r.json", linker)
    assert read_radgraph(tmp_path / "r.json", linker) == [sentences]
