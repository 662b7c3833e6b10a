from itertools import product
from pathlib import Path

import pytest

import hilum
from hilum.errors import InputError
from hilum.extraction import SHIPPED_MODEL

FINDINGS = ["effusion", "pneumothorax", "edema", "nodule", "atelectasis", "consolidation", "mass", "fracture"]


@pytest.fixture
def annotated(tmp_path):
    """A site at which "code green" denies a finding."""
    frames = ["[{}|l] [{}|-] code green.", "[{}|l] [{}|+] code red."]
    lines = (frame.format(side, name) for frame, side, name in product(frames, ["Left", "Right"], FINDINGS))
    (tmp_path / "site.txt").write_text("\n".join(lines))
    return tmp_path / "site.txt"


def test_the_shipped_model_learns_a_sites_wording_and_keeps_the_rest(run, annotated):
    texts = ["Left pneumothorax code green.", "Left pneumothorax code red.", "No pneumothorax."]
    result = run("finetune", annotated, "-o", "model", "--epochs", "3")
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


def test_any_bert_in_a_folder_can_be_the_start(tmp_path, annotated):
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(SHIPPED_MODEL / "tokenizer.json"))
    shape = {"hidden_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 96}
    BertModel(BertConfig(vocab_size=len(tokenizer), **shape)).save_pretrained(tmp_path / "tiny")
    tokenizer.save_pretrained(tmp_path / "tiny")
    options = {"epochs": 80, "learning_rate": 2e-3, "with_corpus": False}
    scores = hilum.finetune([annotated], tmp_path / "model", base=str(tmp_path / "tiny"), **options)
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
