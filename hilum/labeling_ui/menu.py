"""The pages, under the sidebar's headings."""

from typing import NamedTuple

from hilum.workspace.accounts import Role


class Screen(NamedTuple):
    module: str  # in screens/
    url_path: str
    title: str
    icon: str  # one of Material Symbols
    role: Role  # the least that may open it


MENU = {
    "": [
        Screen("overview", "overview", "Overview", "dashboard", Role.RADIOLOGIST),
        Screen("labels", "labels", "Labels", "label", Role.RADIOLOGIST),
        Screen("reports", "reports", "Reports", "search", Role.RADIOLOGIST),
    ],
    "Vocabulary": [
        Screen("terms", "terms", "Terms to review", "rate_review", Role.RADIOLOGIST),
        Screen("clusters", "clusters", "Clusters", "bubble_chart", Role.RADIOLOGIST),
        Screen("consensus", "consensus", "Consensus", "handshake", Role.RADIOLOGIST),
        Screen("hierarchy", "hierarchy", "Hierarchy", "account_tree", Role.RADIOLOGIST),
    ],
    "Gold labels": [
        Screen("tasks", "tasks", "Review tasks", "checklist", Role.RADIOLOGIST),
        Screen("read_cases", "reading", "Read cases", "radiology", Role.READER),
        Screen("adjudication", "adjudication", "Adjudicate", "gavel", Role.RADIOLOGIST),
        Screen("agreement", "agreement", "Agreement", "analytics", Role.RADIOLOGIST),
    ],
    "Use": [
        Screen("export", "export", "Export", "download", Role.ADMIN),
        Screen("study", "study", "Reader study", "timer", Role.READER),
    ],
}
