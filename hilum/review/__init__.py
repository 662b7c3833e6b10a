"""Review tasks: who reads which cases, what they settle, and how that overrides the machine's cells.

tasks.py         a task, and what its answers add up to
task_log.py      what may be written to the log; replay.py applies each entry to its task
review_tasks.py  `Workspace.review`, which makes and opens tasks; sampling.py draws their cases
session.py       an open task, with its cases as a reader sees them; form.py groups its labels
queues.py        which case a reader or an adjudicator gets next
verdicts.py      which task's answer, or which correction, holds; overrides.py puts those over the machine's cells
remarks.py       who decided what in a case, and what has changed since, in words
audit.py         the readers' agreement, and the labeler's accuracy; case_groups.py finds the cases of a count
corrections.py   the sentences that readers corrected, on which finetuning.py trains
"""

from hilum.review.review_tasks import ReviewTasks
from hilum.review.session import Case, ReviewSession
from hilum.review.task_log import TaskLog
from hilum.review.tasks import Cells, Mode, Task

__all__ = ["Case", "Cells", "Mode", "ReviewSession", "ReviewTasks", "Task", "TaskLog"]
