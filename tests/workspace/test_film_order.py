"""Report.time, and which report follows which, in both stores."""

import datetime
import shutil

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import DATA

import hilum
from hilum.errors import InputError, QueryError
from hilum.labeling.film_order import follows_table
from hilum.labeling.tables import report_schema, report_tables
from hilum.reports import standardise_details

PAIRS = "MATCH (a:Report)-[:FOLLOWS]->(b:Report) RETURN a.id + '>' + b.id AS pair ORDER BY pair"


def reports_of(**dates):
    return pd.DataFrame({"report_id": list(dates), "date": list(dates.values()), "mrn": "p", "text": "No effusion."})


def pairs_in(site):
    return " ".join(site.query(PAIRS)["pair"])


@pytest.mark.parametrize(("films", "pairs"), [
    ("c 3, a 1, b 2", "b>a c>b"),
    ("a 1 09:00, b 1 08:00, c 2", "a>b c>a"),
    ("a 1, b 2, c 2, d 3", "b>a c>a d>c"),
    ("a 1 08:00, b 1 08:00, c 1 09:00", "c>b"),
    ("a 1, b 2 08:00, c 2 09:00, d 2, e 3", "b>a c>b d>a e>c"),
    ("a 1, b, c 3", "c>a"),
    ("a 1, b 2 other_exam, c 3 not_reported, d 4", "d>a"),
    ("a 1, b 2 empty, c 3, d 4 unrecognised, e 5, f 6 other_language, g 7, h 8", "h>g"),
    ("a 1, b 1 empty, c 2", "c>a"),
])  # fmt: skip
def test_which_report_follows_which(films, pairs):
    """Each film is an id, and maybe a day of January, a time and a status."""
    rows = []
    for report_id, *words in map(str.split, films.split(",")):
        status = words.pop() if words and words[-1][0].isalpha() else "read"
        rows.append((report_id, f"2024-01-0{' '.join(words)}" if words else "", "p", "", status))
    rows += [("other", "2024-01-02", "q", "", "read"), ("nobody", "2024-01-02", "", "", "read")]
    for ordered in (rows, rows[::-1]):
        reports = pd.DataFrame(ordered, columns=["report_id", "date", "patient_id", "text", "status"])
        statuses = pa.table({"status": reports.pop("status")})
        reports = standardise_details(reports)
        edges = follows_table(report_tables(reports, statuses, report_schema(reports))).to_pylist()
        assert " ".join(sorted(f"{edge['source']}>{edge['target']}" for edge in edges)) == pairs


def test_the_order_stays_right_as_reports_are_added_and_replaced(graph, tmp_path):
    site = hilum.Workspace.init(tmp_path, graph=graph, extractor="lexicon")
    site.add(reports_of(b="2024-01-02"))
    site.add(reports_of(d="2024-01-04 10:00"))
    assert pairs_in(site) == "d>b"
    site.add(reports_of(a="2024-01-01", c="2024-01-03"))
    assert pairs_in(site) == "b>a c>b d>c"
    site.add(reports_of(c="2024-01-03").assign(text="CT CHEST WITH CONTRAST. FINDINGS: No effusion."), replace=True)
    assert pairs_in(site) == "b>a d>b"
    site.add(reports_of(d="2023-12-31"), replace=True)
    assert pairs_in(site) == "a>d b>a"
    assert site.query("MATCH (r:Report) RETURN r.time AS time")["time"].isna().all()
    site.add(reports_of(a="2024-01-01").assign(mrn="q"), replace=True)
    assert pairs_in(site) == "b>d"


def test_times_can_be_compared_and_ordered(graph, tmp_path):
    site = hilum.Workspace.init(tmp_path, graph=graph, extractor="lexicon")
    site.add(reports_of(a="2024-01-01 23:15", b="2024-01-01 08:00:30", c="2024-01-02"))
    morning = pd.Timestamp("2024-01-01 08:00:30")
    rows = site.query("MATCH (r:Report) RETURN r.id AS id, r.time AS time ORDER BY time")
    assert rows["id"].tolist() == ["b", "a", "c"]
    assert rows["time"].tolist() == [morning, pd.Timestamp("2024-01-01 23:15"), pd.NaT]
    for condition, parameters in [
        ("r.time > localdatetime('2024-01-01T12:00:00')", {}),
        ("r.time > localdatetime($t)", {"t": "2024-01-01T12:00:00"}),
        ("r.time > $t", {"t": datetime.datetime(2024, 1, 1, 12)}),
        ("r.time <> $t", {"t": morning}),
        ("EXISTS { MATCH (r)-[:FOLLOWS]->(b) WHERE b.time < r.time }", {}),
    ]:
        assert site.query(f"MATCH (r:Report) WHERE {condition} RETURN r.id AS id", parameters)["id"].tolist() == ["a"]
    assert site.query("MATCH (r:Report) RETURN min(r.time) AS first")["first"].item() == morning
    assert site.query("MATCH (r:Report {id: 'b'}) RETURN r")["r"].item()["time"] == morning

    for condition in ["r.time > r.date", "r.time > '2024'", "r.time > datetime('x')", "r.time > localdatetime('2024')"]:
        with pytest.raises(QueryError, match="Write a time as localdatetime"):
            site.query(f"MATCH (r:Report) WHERE {condition} RETURN r.id")


def test_adding_a_file_again_fills_in_the_times_and_changes_none(tmp_path):
    site = hilum.Workspace.init(tmp_path, extractor="lexicon")
    site.add(reports_of(a="2024-01-01", b="2024-01-01"))
    assert site.add(reports_of(a="2024-01-01 09:00", b="2024-01-01 08:00")).updated == 2
    assert site.add(reports_of(a="2024-01-01", b="2024-01-01")).unchanged == 2
    assert pairs_in(site) == "a>b"
    with pytest.raises(InputError, match="another time"):
        site.add(reports_of(a="2024-01-01 07:00"))


@pytest.mark.parametrize("archive", ["format_1_statuses.zip", "format_2.zip"])
def test_an_earlier_release_may_have_stored_a_users_column_called_time(archive, tmp_path):
    shutil.unpack_archive(DATA / archive, tmp_path)
    for path in tmp_path.glob("site/data/batches/*/reports.parquet"):
        table = pq.read_table(path)
        table = table.append_column("time", [["morning"] * len(table)])
        pq.write_table(table.append_column("date", [["2024-01-01"] * len(table)]), path)
    site = hilum.Workspace(tmp_path / "site")
    query = "MATCH (r:Report) RETURN r.source_time AS given, count(r.time) AS times ORDER BY given"
    assert site.query(query).to_numpy().tolist() == [["morning", 0]]
    site.add(reports_of(new="2024-01-02").assign(time="09:00"))
    site.reread(extractor="lexicon")
    assert site.query(query).to_numpy().tolist() == [["09:00", 1], ["morning", 0]]


def test_a_column_is_named_as_it_is_written_whatever_the_store_calls_it(graph, tmp_path):
    site = hilum.Workspace.init(tmp_path, graph=graph, extractor="lexicon")
    rows = site.query("MATCH (:Recommendation)-[:FOR]->(f) RETURN f.id, localdatetime('2024-01-01T12:00:00')")
    assert list(rows) == ["f.id", "localdatetime('2024-01-01T12:00:00')"]
