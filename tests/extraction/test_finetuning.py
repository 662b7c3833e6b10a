from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError
from hilum.extraction import SHIPPED_MODEL
from hilum.extraction.formats.markup import read_markup

FINDINGS = ["effusion", "pneumothorax", "edema", "nodule", "atelectasis", "consolidation", "mass", "fracture"]


@pytest.fixture
def annotated(tmp_path):
    """A site at which "code green" denies a finding."""
    frames = ["[{}|l] [{}|-] code green.", "[{}|l] [{}|+] code red."]
    lines = [frame.format(side, name) for frame, side, name in product(frames, ["Left", "Right"], FINDINGS)]
    path = tmp_path / "site.txt"
    path.write_text("\n".join(lines))
    return path


@pytest.mark.slow
@pytest.mark.longest
def test_the_shipped_model_learns_a_sites_wording_and_keeps_the_rest(run, annotated):
    texts = ["Left pneumothorax code green.", "Left pneumothorax code red.", "No pneumothorax."]
    result = run("finetune", annotated, "-o", "model", "--epochs", "4")
    assert result.returncode == 0
    assert "held out" in result.stdout
    assert hilum.label(texts)["pneumothorax"].tolist() == [1, 1, 0]
    assert hilum.label(texts, model="model")["pneumothorax"].tolist() == [0, 1, 0]

    workspace = hilum.Workspace.init("site")
    workspace.add(texts[:1])
    workspace.reread(model="model")
    Path("model").rename("gone")
    assert workspace.labels()["pneumothorax"].tolist() == [0]
    assert hilum.label(texts[:1], workspace="site")["pneumothorax"].tolist() == [0]


@pytest.mark.slow
def test_any_bert_in_a_folder_can_be_the_start(tmp_path, annotated):
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(SHIPPED_MODEL / "tokenizer.json"))
    shape = {"hidden_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 96}
    BertModel(BertConfig(vocab_size=len(tokenizer), **shape)).save_pretrained(tmp_path / "tiny")
    tokenizer.save_pretrained(tmp_path / "tiny")
    scores = hilum.finetune(
        [annotated], tmp_path / "model", base=str(tmp_path / "tiny"), epochs=80, learning_rate=2e-3, with_corpus=False
    )
    held_out = scores[scores["test"] == "held out"].set_index("model")["features with certainty"]
    assert held_out["new"] > 0.9


@pytest.mark.parametrize(
    ("content", "message"), [("[mass|+]\n", "at least 10"), ("ok\n[mass|x]\n", "site.txt, line 2")]
)
def test_bad_sentences_are_refused_before_training(tmp_path, content, message):
    (tmp_path / "site.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        hilum.finetune([tmp_path / "site.txt"], tmp_path / "model")
    assert not (tmp_path / "model").exists()


def answer_an_evaluation(site, sentences):
    """Ana reads four reports for an evaluation. Returns their ids, which are positions among the sentences."""
    task = site.review.create("e", readers=["Ana"], labels="nih14", sample="evaluation", size=4)
    evaluation = site.review.open(task.name)
    for report in evaluation.task.cases:
        text = sentences[int(report)].text
        mentioned = hilum.label(text, labels="nih14").iloc[0].drop("report_id").dropna()
        cell = 1 if "code red" in text else 0
        evaluation.answer("Ana", report, dict.fromkeys(mentioned.index, cell))
    return [int(report) for report in evaluation.task.cases]


@pytest.mark.slow
@pytest.mark.longest
def test_a_workspace_learns_from_corrections_but_never_from_an_evaluation(run, annotated):
    sentences = read_markup(annotated)
    count = len(sentences)
    texts = [sentence.text for sentence in sentences]
    reports = pd.DataFrame({"report_id": range(count), "patient_id": range(count), "text": texts})
    site = hilum.Workspace.init("site")
    site.add(reports[1:], exams="any")  # whatever the parser makes of such wording
    site.reviewers.add("Ana")
    assert "0 corrected sentences" in run("finetune", "-w", "site").stderr

    evaluated = reports.loc[answer_an_evaluation(site, sentences)]
    same_patients_later = evaluated.assign(report_id=evaluated["report_id"] + count)
    site.add(pd.concat([reports[:1], same_patients_later]), exams="any")
    task = site.review.create("t", readers=["Ana"], labels="chexpert")
    desk = site.review.open(task.name)
    for report in set(desk.task.cases) - {"0"}:
        desk.correct("Ana", report, sentences[int(report) % count])
    desk.answer("Ana", "0", {"Pleural Effusion": 0})  # a changed cell corrects its sentence too

    result = run("finetune", "-w", "site", "--epochs", "4", "--adopt")
    assert "Corrected sentences: 28. Left out: 4" in result.stderr
    assert "task e" in result.stdout
    assert "is better" in result.stderr
    assert "has adopted it" in result.stderr
    assert hilum.label("Pneumothorax code green.", workspace="site")["pneumothorax"].item() == 0
