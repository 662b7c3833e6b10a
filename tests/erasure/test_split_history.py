"""Whatever is added, corrected, removed and added back, nothing that was exported for training is later tested on."""

import random
from itertools import count

import pandas as pd
import pytest

import hilum

SEED = 0
ROUNDS = 3
PEOPLE_A_ROUND = 60
CHANGES_A_STEP = 12
SPELLINGS = ["{}", "00{}", "{}.0"]
TEXTS = ["Cardiomegaly.", "Small left pleural effusion.", "The lungs are clear."]


def person_of(patient):
    return int(float(patient))


class Hospital:
    """It acts at random, and keeps its own account of who is who."""

    def __init__(self, site, seed):
        self.site = site
        self.random = random.Random(seed)
        self.numbers = count()
        self.people = range(1, 1)
        self.stored = {}  # each report's patient
        self.removed = {}
        self.tested = []  # the people in the last export's test split
        self.given_a_report = set()  # the people who have had one of somebody else's

    def add(self):
        self.people = range(1, self.people.stop + PEOPLE_A_ROUND)
        self._send({f"r{next(self.numbers)}": self._one_of(self.people) for _ in range(3 * PEOPLE_A_ROUND)})

    def correct(self):
        self._send({report: self._other_patient() for report in self._some(self.stored)})

    def remove(self):
        """Some people go under all of their ids, and others under one."""
        people = self._some(self.people)
        patients = self._some(set(self.stored.values()))
        patients += [patient for patient in self.stored.values() if person_of(patient) in people]
        reports = self._some(self.stored)
        self.site.remove(patients=patients, reports=reports)
        for report, patient in list(self.stored.items()):
            if report in reports or patient in patients:
                self.removed[report] = self.stored.pop(report)

    def add_back(self):
        """Half of them return, and some of those as another patient's."""
        reports = self.random.sample(sorted(self.removed), len(self.removed) // 2)
        returning = {report: self.removed.pop(report) for report in reports}
        self._send(returning | {report: self._other_patient() for report in reports[::2]})

    def _some(self, choices):
        return self.random.sample(sorted(choices), CHANGES_A_STEP)

    def _one_of(self, people):
        return self.random.choice(SPELLINGS).format(self.random.choice(people))

    def _other_patient(self):
        """Often one in test, where a report that was trained on would do harm."""
        patient = self._one_of(self.random.choice([self.people, self.tested]))
        self.given_a_report.add(person_of(patient))
        return patient

    def _send(self, patients):
        rows = [(report, patient, TEXTS[int(report[1:]) % len(TEXTS)]) for report, patient in patients.items()]
        self.site.add(pd.DataFrame(rows, columns=["report_id", "patient_id", "text"]), replace=True, removed="restore")
        self.stored |= patients


@pytest.mark.slow
def test_no_report_and_no_person_crosses_a_split(tmp_path):
    site = hilum.Workspace.init(tmp_path / "site", extractor="lexicon")
    hospital = Hospital(site, SEED)
    exports = []
    for number in range(ROUNDS):
        changes = [hospital.correct, hospital.remove, hospital.add_back] if number else []
        for change in (hospital.add, *changes):
            change()
        site.export(tmp_path / "set", labels="nih14", min_subjects=0, overwrite=True, seed=number)
        labels = pd.read_parquet(tmp_path / "set" / "labels.parquet")
        assert dict(zip(labels["report_id"], labels["subject_id"], strict=True)) == hospital.stored
        exports.append(labels.assign(person=labels["subject_id"].map(person_of), export=number))
        hospital.tested = sorted(set(exports[-1].query("split == 'test'")["person"]))

    history = pd.concat(exports, ignore_index=True).fillna({"fold": -1})
    assert history["split"].nunique() == 3
    assert (history.groupby(["export", "person"])[["split", "fold"]].nunique() == 1).all(axis=None)
    is_tested = history["split"] == "test"
    for unit in ("report_id", "person"):
        has_been_trained_on = (~is_tested).groupby(history[unit]).cummax()
        assert history[is_tested & has_been_trained_on].empty
    undisturbed = history[~history["person"].isin(hospital.given_a_report)]
    assert (undisturbed.groupby("person")[["split", "fold"]].nunique() == 1).all(axis=None)
