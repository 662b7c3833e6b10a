"""Reviewers, their append-only logs, and the consensus on terms and on labels that those record."""

from hilum.review.board import Board
from hilum.review.consensus import Consensus, Ledger, Proposal, Standing
from hilum.review.log import DecisionLog, Entry
from hilum.review.reviewers import Reviewers
from hilum.review.tasks import Basis, Cells, Mode, Task

__all__ = [
    "Basis",
    "Board",
    "Cells",
    "Consensus",
    "DecisionLog",
    "Entry",
    "Ledger",
    "Mode",
    "Proposal",
    "Reviewers",
    "Standing",
    "Task",
]
