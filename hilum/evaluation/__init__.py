"""Metrics, agreement and intervals, for labels, for probabilities and for captions."""
