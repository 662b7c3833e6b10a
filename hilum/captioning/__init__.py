"""Draft reports from labels: the normal template, rules, and retrieval from a dataset's training reports."""

METHODS = ("template", "rules", "retrieval")
NOTICE = "A draft for research, not a diagnosis."
