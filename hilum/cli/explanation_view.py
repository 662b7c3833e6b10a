"""Draw an explanation in the terminal. Every string goes through `_text`, so a report's words stay plain text."""

from collections.abc import Iterable, Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from hilum.api.results import Cell, ExplainedFinding, ExplainedSentence, Explanation
from hilum.cli.terminal import printable

_MOST_COLUMNS = 110  # longer lines are hard to read
_FAINT = "dim"
_STRONG = "bold"
_WITHDRAWN = "withdrawn"  # in place of a finding's number, and the longest word in that column
# Colour only repeats what the words say.
_CERTAINTY_STYLES = {"present": "red", "uncertain": "yellow", "absent": "green", "hypothetical": "cyan"}
_CERTAINTY_OF_CELL = {1: "present", -1: "uncertain", 0: "absent"}

_Row = tuple[RenderableType, ...]


def show_explanation(explanation: Explanation) -> None:
    """Print it to standard output."""
    console = Console()
    console.width = min(console.width, _MOST_COLUMNS) if console.is_terminal else _MOST_COLUMNS
    with console.capture() as captured:
        console.print(_status(explanation))
        for heading, body in _parts(explanation):
            console.print()
            console.print(_text(heading, f"{_STRONG} underline"))
            console.print(Padding(body, (0, 0, 0, 2)))
    for line in captured.get().splitlines():
        print(line.rstrip())  # rich fills each line of a table with spaces


def _parts(explanation: Explanation) -> Iterator[tuple[str, RenderableType]]:
    if explanation.sentences:
        yield "Sentences", _sentences(explanation)
    if explanation.recommendations:
        yield "Recommendations", _grid(_recommendation_rows(explanation))
    yield f"Cells of {explanation.label_set}", _cells(explanation)
    if explanation.unlabeled:
        yield "Recognised, but led to no label", _grid(_unlabeled_rows(explanation))


def _status(explanation: Explanation) -> Text:
    status = _text(explanation.status, f"{_STRONG} {'green' if explanation.status == 'read' else 'yellow'}")
    line = Text.assemble(_text(f"Report {explanation.report_id}: ", _STRONG), status, _text(f". {explanation.cause}."))
    if explanation.status == "other_exam":
        line += _text(" To label it all the same, give its text with --exams any.")
    return line


def _sentences(explanation: Explanation) -> Table:
    rows: list[_Row] = []
    for sentence in explanation.sentences:
        if rows:
            rows.append((_text(""), _text("")))
        rows.append((_text(str(sentence.number), _FAINT), _sentence(sentence, explanation)))
    return _grid(rows)


def _sentence(sentence: ExplainedSentence, explanation: Explanation) -> Group:
    is_of_film = sentence.role == "film"
    role = f"this film, in the {sentence.section}" if is_of_film else f"{sentence.role}, so set aside"
    rows: list[_Row] = [(_text("role", _FAINT), _text(role + (" (in doubt)" if sentence.is_doubtful else "")))]
    if sentence.entities or is_of_film:
        rows.append((_text("entities", _FAINT), _entities(sentence)))
    for finding in sentence.findings:
        name = _short_id(finding.id, explanation) if finding.id else _WITHDRAWN
        rows.append((_text(name, _STRONG), _finding(finding)))
    return Group(_text(sentence.text, _STRONG if is_of_film else _FAINT), _grid(rows, first_width=len(_WITHDRAWN)))


def _entities(sentence: ExplainedSentence) -> Text:
    entities = []
    for entity in sentence.entities:
        kind = f"{entity.type}, {entity.certainty}" if entity.certainty else entity.type
        words = _text(entity.text, _CERTAINTY_STYLES.get(entity.certainty or "", ""))
        entities.append(words + _text(f" ({kind})", _FAINT))
    return _text(" · ", _FAINT).join(entities) if entities else _text("none", _FAINT)


def _finding(finding: ExplainedFinding) -> Group:
    disorders = ", ".join(finding.link.disorders.values())
    certainty = _text(finding.certainty, _CERTAINTY_STYLES[finding.certainty])
    title = Text.assemble(_text(f"“{finding.text}” → "), _text(disorders, _STRONG), _text(": "), certainty)
    details = finding.details._asdict()
    cue = details.pop("cue")
    lines = {
        "link": finding.link.description,
        "cue": f"“{cue}”" if cue else None,
        "note": finding.certainty_note,
        "details": ", ".join(f"{name} {_shown(value)}" for name, value in details.items() if value is not None),
        "gives": ", ".join(f"{label} = {_shown(value)}" for label, value in finding.labels.items()),
    }
    rows = [(_text(name, _FAINT), _text(line)) for name, line in lines.items() if line]
    return Group(title, _grid(rows, first_width=max(map(len, lines))))


def _recommendation_rows(explanation: Explanation) -> Iterator[_Row]:
    for advice in explanation.recommendations:
        summary = advice.exam or "follow-up"
        if advice.months is not None:
            summary += f" in {_shown(advice.months)} {'month' if advice.months == 1 else 'months'}"
        if advice.findings:
            summary += f", for {_findings_named(advice.findings, explanation)}"
        yield (Group(_text(summary), _text(f"“{advice.text}”", _FAINT)),)


def _cells(explanation: Explanation) -> Group:
    shown = [cell for cell in explanation.cells if cell.value is not None or cell.is_reviewed]
    rows = [(_text(cell.label), _cell_value(cell), _text(_grounds(cell, explanation))) for cell in shown]
    empty = len(explanation.cells) - len(shown)
    if not shown:
        return Group(_text("Every cell is empty.", _FAINT))
    if not empty:
        return Group(_grid(rows))
    rest = "The other cell is empty." if empty == 1 else f"The other {empty} cells are empty."
    return Group(_grid(rows), _text(rest, _FAINT))


def _cell_value(cell: Cell) -> Text:
    value = cell.value
    if value is None:
        return _text("   empty", _FAINT)
    certainty = "" if cell.is_numeric else _CERTAINTY_OF_CELL[int(value)]
    word = "denied" if certainty == "absent" else certainty
    return _text(f"{_shown(value):>2} {word}", _CERTAINTY_STYLES.get(certainty, ""))


def _grounds(cell: Cell, explanation: Explanation) -> str:
    findings = f"from {_findings_named(cell.findings, explanation)}" if cell.findings else ""
    if not cell.is_reviewed:
        return findings or "from the report as a whole"
    machine = "left it empty" if cell.machine_value is None else f"gave {_shown(cell.machine_value)} {findings}"
    return f"reviewed; the machine {machine}"


def _unlabeled_rows(explanation: Explanation) -> Iterator[_Row]:
    for phrase in explanation.unlabeled:
        words = _text(f"“{phrase.text}”") + _text(": ", _FAINT) + _text(phrase.description, "italic")
        yield _text(f"sentence {phrase.sentence}", _FAINT), words


def _findings_named(finding_ids: Iterable[str], explanation: Explanation) -> str:
    """Each of this report's findings by its number and its words, and another report's by its id."""
    words = {finding.id: f" “{finding.text}”" for finding in explanation.findings}
    return ", ".join(_short_id(finding_id, explanation) + words.get(finding_id, "") for finding_id in finding_ids)


def _short_id(finding_id: str, explanation: Explanation) -> str:
    report_id, _, number = finding_id.rpartition("#")
    return f"#{number}" if report_id == explanation.report_id else finding_id


def _grid(rows: Iterable[_Row], *, first_width: int | None = None) -> Table:
    """Columns with no lines, of which only the last wraps."""
    all_rows = list(rows)
    grid = Table.grid(padding=(0, 2))
    for _ in all_rows[0][1:]:
        grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    grid.columns[0].min_width = first_width
    for row in all_rows:
        grid.add_row(*row)
    return grid


def _shown(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _text(words: str, style: str = "") -> Text:
    """A `Text`, since rich would read a `str` as markup, on one line and with no control characters."""
    return Text.assemble((" ".join(printable(words).splitlines()), style))
