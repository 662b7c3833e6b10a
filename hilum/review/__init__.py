"""Reviewers, their append-only log of decisions, and the consensus that it records."""

from hilum.review.consensus import Consensus, Ledger, Proposal, Standing
from hilum.review.log import DecisionLog, Entry
from hilum.review.reviewers import Reviewers

__all__ = ["Consensus", "DecisionLog", "Entry", "Ledger", "Proposal", "Reviewers", "Standing"]
