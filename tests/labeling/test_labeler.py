import pandas as pd
import pytest
from conftest import EXAMPLES, SETS

import hilum

WEAKEST_FIRST = [0, -1, 1]


def strongest(values):
    return max(values, key=WEAKEST_FIRST.index)


@pytest.mark.parametrize("label_set", SETS)
def test_evidence_points_into_the_report_and_folds_to_the_cells(label_set):
    texts = pd.read_csv(EXAMPLES).set_index("report_id")["text"]
    labels, evidence = hilum.label(EXAMPLES, labels=label_set, evidence=True)
    for row in evidence.dropna(subset="text").itertuples():
        assert texts[row.report_id][row.start : row.end].split() == row.text.split()
    folded = evidence.groupby(["report_id", "label"])["value"].agg(strongest)
    cells = labels.set_index("report_id").stack().dropna()
    assert folded.to_dict() == cells.to_dict()


@pytest.mark.slow
def test_a_cell_depends_on_its_own_report_alone(monkeypatch):
    reports = pd.read_csv(EXAMPLES)
    in_one_batch = hilum.label(reports, labels="wu2020")
    monkeypatch.setattr("hilum.labeling.labeler.REPORTS_A_BATCH", 70)
    backwards = hilum.label(reports[::-1], labels="wu2020")
    pd.testing.assert_frame_equal(backwards.sort_index(), in_one_batch)


def test_a_report_with_no_full_stop_is_read_to_its_end(extractor):
    text = "the mediastinum is unremarkable and " * 1400 + "there is a large left pneumothorax"
    assert hilum.label(text, extractor=extractor)["pneumothorax"].item() == 1


def test_no_reports_give_an_empty_matrix():
    labels, evidence = hilum.label([], evidence=True)
    assert labels.shape == (0, 24)
    assert evidence.shape == (0, 17)
