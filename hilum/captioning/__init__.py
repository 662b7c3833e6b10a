"""Draft reports from labels: the normal template, rules, and retrieval from a dataset's training reports.

captioner.py         `Captioner`, which `hilum.caption` and the reader studies use
label_table.py       the label set and the cells of the table that is given
codes.py             a report's label code: the labels that are present or uncertain
claims.py            what a text asserts and denies, by which every sentence is checked
rules.py             rule-based drafts, in the words of wording.py
retrieval.py         retrieved drafts, from training_reports.py and its medoid.py, made impersonal by scrubbing.py
phrase_counts.py     which of several retrieved sentences is in the most usual words
draft_scores.py      how close drafts are to the test reports and to their labels
"""

__all__ = ["METHODS", "NOTICE"]

METHODS = ("template", "rules", "retrieval")
NOTICE = "A draft for research, not a diagnosis."
