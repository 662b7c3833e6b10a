"""Steps that the tests of review tasks share, on the `site` fixture."""

FIRST_REPORT = "MATCH (r:Report {id: 'r0'}) RETURN r.id AS report"  # cardiomegaly, an effusion, and no pneumothorax


def open_task_on_first_report(site, readers=("Ana", "Ben"), *, mode="report", labels="zhang2023"):
    """The session of a new task, called t."""
    site.review.create("t", readers=readers, query=FIRST_REPORT, mode=mode, labels=labels)
    return site.review.open("t")


def read(session, reader, report, **changed_cells):
    """Answer as the app does: with the cells that are shown, but for these."""
    shown = session.starting_cells(session.case(report, reader), reader)
    session.answer(reader, report, shown | changed_cells)
