from itertools import product

from hilum.curation.growth import Corpus


def test_the_lexicon_grows_by_neighbours_and_abbreviations(linker):
    used_alike = product(["tiny", "large"], ["left", "right"], ["pneumothorax", "blowout"], "abcdefgh")
    used_otherwise = product(["breakfast", "supper", "pntx"], ["follows"], "ijklmnop")
    sentences = [" ".join(words) for words in (*used_alike, *used_otherwise)]
    corpus = Corpus([*sentences, "known hpt", "known pneum"])

    reasons = corpus.suggest(["pneumothorax", "high pressure trap"], linker).set_index("phrase")["reason"]
    assert reasons["blowout"] == "used like “pneumothorax”"
    assert reasons["hpt"].startswith("the initials")
    assert "breakfast" not in reasons
