"""What an explanation says of sentences that are marked by hand, so that no extractor is under test."""

import pytest

from hilum.explaining.report import explain_report
from hilum.explaining.trace import Trace
from hilum.extraction.formats.markup import parse_markup
from hilum.labeling import Labeler, load_label_set
from hilum.labeling.tables import report_schema
from hilum.reports import read_reports
from hilum.reports.parsing import ParsedReport, Role, Sentence, Status


@pytest.fixture(scope="module")
def explain(linker):
    labeler = Labeler(linker, extractor="lexicon")

    def explain_marked(*findings, addendum=(), doubtful=(), labels="chexpert"):
        text = ""
        sentences = []
        extractions = {}
        for part, marked_sentences in {"doubtful": doubtful, "findings": findings, "addendum": addendum}.items():
            for extraction in map(parse_markup, marked_sentences):
                extractions[extraction.text] = extraction
                sentence = Sentence(extraction.text, len(text), len(text) + len(extraction.text), part)
                if part == "doubtful":
                    sentence = sentence._replace(section="findings", role=Role.HISTORY, is_doubtful=True)
                sentences.append(sentence)
                text += f"{extraction.text} "
        parsed = ParsedReport(Status.READ, sentences)
        label_set = load_label_set(labels)
        reports = read_reports([text])
        linked = labeler.link(["1"], [parsed], extractions)
        labeling = labeler.run_queries(reports, linked, report_schema(reports), label_set)
        return explain_report(Trace("1", parsed, extractions, labeler), labeling, label_set)

    return explain_marked


@pytest.mark.parametrize(("sentences", "method", "description"), [
    (["[Pneumothorax|+]."], "term", "the term “Pneumothorax”"),
    (["[Pneumothoraces|+]."], "term", "the term “Pneumothoraces”"),
    (["[Pnemothorax|+]."], "typo", "a term, with a typo corrected in “Pnemothorax”"),
    (["[Pleuraleffusion|+]."], "typo", "+ pleura, with a typo corrected in “Pleuraleffusion”"),
    (["[Pericardail|a] [effusion|+]."], "typo", "+ pericardium, with a typo corrected in “Pericardail”"),
    (["The [heart|a] is [enlarged|+]."], "composed", "composed from enlargement + heart"),
    (["[Effusion|+]."], "composed", "composed from effusion + pleura (assumed)"),
    (["[Old|j] [left|l] [rib|a] [fracture|+]."], "composed", "composed from fracture + rib + old"),
    (["The [cardiothoracic ratio|a] is [0.6|+]."], "composed", "composed from the measurement “0.6” + "),
    (["A [nodule|+].", "[It|+] is [new|j]."], "antecedent", "refers back to “nodule”"),
    (["A [left|l] [nodule|+].", "[Another|+] on the [right|l]."], "antecedent", "refers back to “left nodule”"),
    (["A [zorblax|+]."], "not_linked", "no term fits “zorblax”"),
    (["It looks [enlarged|+]."], "not_linked", "enlargement forms no disorder without a site"),
])  # fmt: skip
def test_how_a_finding_was_linked(explain, sentences, method, description):
    link = explain(*sentences).findings[-1].link
    assert link.method == method
    assert description in link.description


@pytest.mark.parametrize(("marked", "text", "reason", "description"), [
    ("If there is an [effusion|~], call.", "effusion", "hypothetical", "says nothing about this film"),
    ("[Ankle|a] [fracture|+].", "Ankle fracture", "outside_chest", "outside the chest"),
    ("A [zorblax|+].", "zorblax", "unclassified", "fits no disorder"),
    ("[Rib|a] [fracture|+].", "Rib fracture", "not_asked", "no label of nih14 asks for rib fracture"),
    ("The [heart|a] is [unchanged|+].", "heart is unchanged", "not_a_finding", "a word of change"),
    ("The glenoid [cavity|+] is seen.", "cavity", "not_a_finding", "the name of a site"),
    ("[It|+] is [small|j].", "It is small", "no_antecedent", "no earlier finding"),
    ("The [left|l] [lung|a] is [clear|-].", "left lung is clear", "not_returned", "conditions of Infiltration or"),
])  # fmt: skip
def test_why_a_phrase_led_to_no_label(explain, marked, text, reason, description):
    explanation = explain(marked, "[Pneumothorax|+].", labels="nih14")
    (phrase,) = explanation.unlabeled
    assert (phrase.sentence, phrase.text, phrase.reason) == (1, text, reason)
    assert description in phrase.description
    assert explanation.text[phrase.start : phrase.end] == text


def test_two_features_that_are_one_term_are_not_left_over(explain):
    explanation = explain("[Surgical|+1] [emphysema|+2].", labels="wu2020")
    assert len(explanation.findings) == 1
    assert explanation.unlabeled == ()


def test_an_addendum_withdraws_a_finding(explain):
    addendum = ["No [effusion|-].", "No [pneumothorax|-]."]
    explanation = explain("[Pneumothorax|+].", "[Edema|+].", addendum=addendum)
    assert [finding.id for finding in explanation.findings] == [None, "1#1", "1#2", "1#3"]
    assert explanation.findings[0].labels == {}
    (phrase,) = explanation.unlabeled
    assert (phrase.reason, phrase.description) == ("withdrawn", "withdrawn by the addendum, in sentence 4")


def test_a_later_sentence_withdraws_a_finding(explain):
    explanation = explain("There was an [effusion|+].", "[It|-] has [resolved|j].")
    assert [finding.labels.get("Pleural Effusion") for finding in explanation.findings] == [None, 0]
    assert [phrase.description for phrase in explanation.unlabeled] == ["withdrawn by sentence 2"]


@pytest.mark.parametrize(("sentences", "position", "note"), [
    (["The [nodule|+1] is a [nipple shadow|+2<1]."], 0, "explained as “nipple shadow”"),
    (["A [nipple shadow|+1<2] explains the [nodule|+2]."], 1, "explained as “nipple shadow”"),
    (["Possible [nodule|?].", "[It|+] is [small|j]."], 1, "no more certain than “nodule”"),
    (["The [cardiothoracic ratio|a] is [0.4|+]."], 0, "the measurement is within its limits"),
    (["No [nodule|-]."], 0, None),
])  # fmt: skip
def test_a_certainty_that_is_not_the_extractors_has_a_note(explain, sentences, position, note):
    assert explain(*sentences).findings[position].certainty_note == note


def test_a_sentence_has_its_entities_and_a_finding_its_cue_and_details(explain):
    (sentence,) = explain("Possible [9 mm|j] [left|l] [nodule|?].").sentences
    entities = [(entity.text, entity.type, entity.certainty) for entity in sentence.entities]
    assert entities == [("9 mm", "adjective", None), ("left", "location", None), ("nodule", "feature", "uncertain")]
    (finding,) = sentence.findings
    assert (finding.details.cue, finding.details.side, finding.details.size_mm) == ("Possible", "left", 9)
    assert finding.link.disorders == {"lung_nodule": "Lung nodule"}
    assert finding.labels == {"Lung Lesion": -1}


def test_a_recommendation_leads_to_its_finding(explain):
    (advice,) = explain("No [effusion|-].", "A [nodule|+].", "Advise [CT|r] in [3 months|r].").recommendations
    assert (advice.exam, advice.months, advice.findings) == ("ct", 3, ("1#2",))


def test_a_report_in_doubt_says_so_and_has_no_cells(explain):
    explanation = explain("No [effusion|-].", doubtful=["[Pneumothorax|+]."])
    assert explanation.status == "unrecognised"
    assert "set aside in doubt" in explanation.cause
    assert [phrase.reason for phrase in explanation.unlabeled] == ["set_aside", "flagged"]
    assert {cell.value for cell in explanation.cells} == {None}


def test_a_report_with_nothing_recognised_says_so(explain):
    assert explain("A [zorblax|+].").cause == "No finding was recognised"
