"""How each entry of the log changes its task."""

from hilum.review.tasks import Answer, Mode, Task
from hilum.workspace.log import Entry


def apply_entry(task: Task, entry: Entry) -> None:
    """The first release also logged what readers agreed on. Those entries are passed over, since the reads say it."""
    body = entry.body
    match entry.action:
        case "read":
            _keep_adjudicated_read(task, entry.who, body["report"])
            task.reads[entry.who, body["report"]] = _answer_of(entry, task)
            task.drafts.pop((entry.who, body["report"]), None)
            if entry.who in task.readers:
                _merge_reads(task, body["report"], entry)
        case "draft":
            task.drafts[entry.who, body["report"]] = _answer_of(entry, task)
        case "draft_final":
            task.final_drafts.setdefault(body["report"], {})[entry.who] = _answer_of(entry, task)
        case "adjudicate":
            _adjudicate(task, _answer_of(entry, task))
        case "reopen":
            _reopen(task, _answer_of(entry, task))
        case "skip":
            task.skipped[entry.who, body["report"]] = entry.id
        case "finish":
            task.finished.add(entry.who)
        case "release":
            _remove_reader(task, body["reader"])
            for report in task.cases:
                _merge_reads(task, report, entry)
        case "replace":
            _hand_over(task, body["reader"], body["successor"], body["cases"])
        case "withdraw":
            task.is_withdrawn = True


def _answer_of(entry: Entry, task: Task) -> Answer:
    body = entry.body
    cells = body["cells"]
    if task.mode is Mode.IMAGE and entry.action != "draft":  # on an image, what is not there is absent
        cells = dict.fromkeys(body["queries"], 0) | cells
    return Answer(entry.id, entry.who, entry.why, body["report"], body["text"], body["queries"], cells)


def _merge_reads(task: Task, report: str, entry: Entry) -> None:
    """Once all of a case's readers have answered about one text, settle the labels on which they agree."""
    readers = task.readers_of(report)
    reads = [task.reads[reader, report] for reader in readers if (reader, report) in task.reads]
    if len(reads) < len(readers) or len({read.text for read in reads}) != 1:
        return
    queries = {}
    cells = {}
    for label, key in reads[0].queries.items():
        if len({(read.queries.get(label), task.vote(read.cells.get(label))) for read in reads}) > 1:
            continue
        queries[label] = key
        if all(label in read.cells for read in reads):
            cells[label] = reads[0].cells[label]
    task.agreed[report] = Answer(entry.id, entry.who, "", report, reads[0].text, queries, cells)
    task.final_drafts.pop(report, None)


def _keep_adjudicated_read(task: Task, reader: str, report: str) -> None:
    if report in task.adjudicated and (reader, report) in task.reads:
        task.adjudicated_reads.setdefault(report, {}).setdefault(reader, task.reads[reader, report])


def _adjudicate(task: Task, answer: Answer) -> None:
    report = answer.report
    task.adjudicated.setdefault(report, []).append(answer)
    task.decisions.setdefault(report, []).append(("adjudicate", answer))
    task.reopened.get(report, set()).difference_update(answer.queries.values())
    task.adjudicated_reads.pop(report, None)
    task.final_drafts.pop(report, None)


def _reopen(task: Task, answer: Answer) -> None:
    """Whoever reopens some labels keeps their draft of the others. Colleagues' drafts rest on what no longer holds."""
    report = answer.report
    task.decisions.setdefault(report, []).append(("reopen", answer))
    task.reopened.setdefault(report, set()).update(answer.queries.values())
    draft = task.final_drafts.pop(report, {}).get(answer.who)
    if draft:
        others = {label: key for label, key in draft.queries.items() if label not in answer.queries}
        task.final_drafts[report] = {answer.who: draft._replace(queries=others)}


def _remove_reader(task: Task, leaver: str) -> None:
    task.readers = [reader for reader in task.readers if reader != leaver]
    task.compared = {reader: cases for reader, cases in task.compared.items() if reader != leaver}


def _hand_over(task: Task, leaver: str, successor: str, cases: list[str]) -> None:
    handed = set(cases)
    kept = [report for report in task.cases_of(leaver) if report not in handed]
    if leaver in task.readers:
        task.shares = task.shares | {leaver: set(kept), successor: handed}
        task.readers = [*task.readers, successor]
    else:
        task.compared = task.compared | {leaver: kept, successor: cases}
    task.finished.add(leaver)
    if not kept:
        _remove_reader(task, leaver)
