"""`hilum remove`: take patients or reports out of every file of a workspace, and out of its graph."""

from hilum.erasure.removal import remove_reports
from hilum.erasure.selection import RemovalRequest
from hilum.erasure.steps import finish_removal
from hilum.erasure.summary import RemovalSummary

__all__ = ["RemovalRequest", "RemovalSummary", "finish_removal", "remove_reports"]
