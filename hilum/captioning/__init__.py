"""Draft reports from labels: the normal template, rules, and retrieval from a dataset's training reports.

captioner.py         `Captioner`, which `hilum.caption` and the reader studies use
label_table.py       the label set and the cells of the table that is given
codes.py             a report's label code: the labels that are present or uncertain
evidence.py          the side and the grade of those labels
claims.py            what a text asserts and denies, by which every sentence is checked
rules.py             rule-based drafts, in the words of wording.py
retrieval.py         the same drafts in the sentences of training_reports.py, checked against vocabulary.py
medoid.py            the most typical of some reports
draft_scores.py      the test reports that drafts are scored against, and how well drafts keep to their labels
"""

__all__ = ["METHODS", "NOTICE"]

METHODS = ("template", "rules", "retrieval")
NOTICE = "A draft for research, not a diagnosis."
