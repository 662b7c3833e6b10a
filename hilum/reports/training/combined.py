"""Reports of several examinations, in the ways that hospitals join them."""

import re
from typing import NamedTuple

from hilum.reports.parsing.examination import as_radiograph_of_other_part, by_title, names_other_modality
from hilum.reports.training.corpus import AS_HEADED, CONTINUED, Block, Line, Report
from hilum.reports.training.pools import Pools, after_clause

_OTHER_EXAM = "other_exam"
_LONGEST_NAME = 6  # words
_ALL_BUT_THE_PART = re.compile(r"(?i)\b(?:xr|x-?rays?|radiographs?|plain films?|of the|of|\w+ views?|\dv)\b|[,.]")
# A chest film's own report may have a heading for each of these.
_ALSO_ON_THE_FILM = re.compile(r"(?i)abdom|shoulder|clavic|scapul|spine|neck|humer")
_CROSSES_THE_CHEST = re.compile(r"(?i)(?:enteric|feeding|gastric|ng) tube|umbilical \w+ catheter|free (?:air|gas)")


class _Examination(NamedTuple):
    name: str
    findings: list[Line]
    conclusion: Line


def combined(pools: Pools) -> Report:
    rng = pools.rng
    findings = pools.findings_as("film", most=5)
    chest = _Examination(pools.one_of("chest_titles"), findings, pools.findings_as("film", most=1)[0])
    join = rng.choices([_in_parts, _one_after_another, _in_prose, _in_marked_sections], [6, 2, 2, 1])[0]
    return Report("chest", [*pools.some("header", share=0.15), *join(pools, chest), *pools.some("footer", share=0.2)])


def without_chest_film(pools: Pools) -> Report:
    """It has parts too, and may have one for the chest, but none is a chest radiograph's own report."""
    blocks = pools.rng.choices([_scan_of_several_regions, _several_others, _note_quoting_a_film], [5, 3, 2])[0](pools)
    return Report("other", [*pools.some("header", share=0.15), *blocks, *pools.some("footer", share=0.2)])


def _scan_of_several_regions(pools: Pools) -> list[Block]:
    rng = pools.rng
    parts = [pools.headed("chest_regions", pools.findings_as("film", most=6))]
    for _ in range(rng.randint(0, 2)):
        scan = _written(pools)
        while not names_other_modality(scan.name):
            scan = _written(pools)
        parts.insert(rng.choice([0, 2, 2]), pools.headed("other_regions", _as_film(scan.findings)))
    title = Block("title", "", [Line(pools.one_of("body_scan_titles"), "technique")])
    technique = Block("technique", "", [Line(pools.one_of("scan_techniques"), "technique")])
    history = pools.some("history", share=0.6)
    above = rng.choice([[title, *history], [*history, technique], [title, *history, technique]])
    return [*above, *pools.some("comparison"), *parts, *pools.some("impression", share=0.6)]


def _several_others(pools: Pools) -> list[Block]:
    examinations = [draw(pools) for draw in pools.rng.choices([_written, _scan_of_the_chest, _abdomen], [6, 3, 1], k=2)]
    parts = [Block(AS_HEADED, examination.name, _as_film(examination.findings)) for examination in examinations]
    title = [_joint_title(pools, examinations)] if pools.rng.random() < 0.5 else []
    return [*title, *pools.some("history"), *parts, *_shared_impression(pools, examinations)]


def _note_quoting_a_film(pools: Pools) -> list[Block]:
    rng = pools.rng
    course = [Line(pools.one_of("clinical_course"), "history") for _ in range(rng.randint(2, 5))]
    results = [pools.headed(titles, pools.findings_as("film", most=2)) for titles in ("scan_titles", "chest_titles")]
    title = Block("title", "", [Line(pools.one_of("note_titles"), "technique")])
    return [title, Block(CONTINUED, "", course[1:]), *results[rng.randrange(2) :], Block(CONTINUED, "", course[:1])]


def _as_film(lines: list[Line]) -> list[Line]:
    """With no chest radiograph, every finding is the report's own."""
    return [Line(line.text, "film") for line in lines]


def _in_parts(pools: Pools, chest: _Examination) -> list[Block]:
    """Each examination's findings under its name, and often one impression for all."""
    rng = pools.rng
    examinations = _in_some_order(pools, chest)
    has_title = rng.random() < 0.65
    parts = []
    for examination in examinations:
        name = _short_name(examination.name, has_title=has_title) if rng.random() < 0.5 else examination.name
        if rng.random() < 0.3:
            parts.append(Block(AS_HEADED, "", [Line(f"{name}.", "technique"), *examination.findings]))
        else:
            parts.append(Block(AS_HEADED, name, examination.findings))
    title = [_joint_title(pools, examinations)] if has_title else []
    heading = [Block("findings", "Findings", [])] if rng.random() < 0.4 else []
    impression = (
        _impression_in_parts(parts, examinations) if rng.random() < 0.2 else _shared_impression(pools, examinations)
    )
    return [*title, *pools.some("history", "comparison"), *heading, *parts, *impression]


def _impression_in_parts(parts: list[Block], examinations: list[_Examination]) -> list[Block]:
    """The same names, each with its own conclusion."""
    blocks = [Block("impression", "Impression", [])]
    for part, examination in zip(parts, examinations, strict=True):
        name = [] if part.heading else part.lines[:1]
        blocks.append(part._replace(lines=[*name, examination.conclusion]))
    return blocks


def _one_after_another(pools: Pools, chest: _Examination) -> list[Block]:
    blocks = []
    for name, findings, conclusion in _in_some_order(pools, chest):
        blocks += [Block("title", "", [Line(name, "technique")]), *pools.some("history", share=0.2)]
        blocks.append(Block(AS_HEADED, pools.rng.choice(["Findings", "Findings", ""]), findings))
        blocks.append(Block(AS_HEADED, pools.rng.choice(["Impression", "Conclusion"]), [conclusion]))
    return blocks


def _in_marked_sections(pools: Pools, chest: _Examination) -> list[Block]:
    """A heading for the findings stands twice, each time with the name of an examination."""
    rng = pools.rng
    film = chest._replace(name=rng.choice([chest.name, "X-ray", "radiograph", "CXR", "plain film", "XR"]))
    scan = _scan_of_the_chest(pools)
    scan = scan._replace(name=rng.choice([scan.name, "CT", "CT", "MRI", "ultrasound", "US"]))
    examinations = rng.choice([[film, scan], [film, scan], [scan, film]])
    heading = rng.choice(["Findings ({})", "Findings ({})", "Report ({})", "Findings - {}", "{} findings"])
    parts = [Block(AS_HEADED, heading.format(each.name), each.findings) for each in examinations]
    return [*pools.some("history"), *parts, *_shared_impression(pools, examinations)]


def _in_prose(pools: Pools, chest: _Examination) -> list[Block]:
    """One run of findings. A clause tells a scan's from the film's, and a limb's speak for themselves."""
    rng = pools.rng
    if rng.random() < 0.6:
        other = _opened_by(pools.one_of("on_the_scan"), _scan_of_the_chest(pools))
        chest = _opened_by(pools.one_of("on_the_film"), chest)
    else:
        other = _written(pools)
        while names_other_modality(other.name) or _ALSO_ON_THE_FILM.search(other.name):
            other = _written(pools)
    examinations = rng.sample([chest, other], 2)
    findings = Block(AS_HEADED, rng.choice(["Findings", ""]), examinations[0].findings + examinations[1].findings)
    title = _joint_title(pools, examinations)
    return [title, *pools.some("history"), findings, *_shared_impression(pools, examinations)]


def _in_some_order(pools: Pools, chest: _Examination) -> list[_Examination]:
    rng = pools.rng
    kinds = rng.choices([_written, _scan_of_the_chest, _abdomen], [5, 3, 2], k=rng.choice([1, 1, 1, 2]))
    examinations = [draw(pools) for draw in kinds]
    examinations.insert(0 if rng.random() < 0.55 else rng.randint(1, len(examinations)), chest)
    return examinations


def _written(pools: Pools) -> _Examination:
    """The start of one of the corpus's reports of another examination."""
    while True:
        blocks = pools.rng.choice(pools.other_reports)
        name = blocks["title"].lines[0].text.rstrip(".")
        is_other = by_title(name) is False or as_radiograph_of_other_part(name)
        if is_other and len(name.split()) <= _LONGEST_NAME:
            break
    texts = [line.text for line in blocks["findings"].lines[: pools.rng.randint(1, 5)]]
    conclusion = blocks.get("impression", blocks["findings"]).lines[0].text
    return _Examination(name, _lines_of(name, texts), Line(conclusion, _OTHER_EXAM))


def _scan_of_the_chest(pools: Pools) -> _Examination:
    """Its findings are worded as a radiograph's are, so that only its name tells them apart."""
    findings = pools.findings_as(_OTHER_EXAM, most=4)
    return _Examination(pools.one_of("scan_titles"), findings, findings[0])


def _abdomen(pools: Pools) -> _Examination:
    name = pools.one_of("abdomen_titles")
    texts = [pools.one_of("abdomen"), pools.one_of(pools.rng.choice(["abdomen", "abdomen_edge", "abdomen_tubes"]))]
    conclusion = Line(texts[0], _OTHER_EXAM)
    pools.rng.shuffle(texts)
    return _Examination(name, _lines_of(name, texts), conclusion)


def _lines_of(name: str, texts: list[str]) -> list[Line]:
    """A tube in the stomach, or gas under the diaphragm, shows on the chest film of the same study too."""
    is_radiograph = not names_other_modality(name)
    return [Line(text, "film" if is_radiograph and _CROSSES_THE_CHEST.search(text) else _OTHER_EXAM) for text in texts]


def _short_name(name: str, *, has_title: bool) -> str:
    """Such as "Left wrist", where it can still be told from a heading within the chest's findings."""
    if names_other_modality(name) or (_ALSO_ON_THE_FILM.search(name) and not has_title):
        return name
    return " ".join(_ALL_BUT_THE_PART.sub(" ", name).split()) or name


def _opened_by(clause: str, examination: _Examination) -> _Examination:
    first, *rest = examination.findings
    return examination._replace(findings=[first._replace(text=after_clause(clause, first.text)), *rest])


def _joint_title(pools: Pools, examinations: list[_Examination]) -> Block:
    joint = pools.rng.choice([" and ", " and ", ", ", "; ", " + ", " with ", " & ", " / "])
    return Block("title", "", [Line(joint.join(examination.name for examination in examinations), "technique")])


def _shared_impression(pools: Pools, examinations: list[_Examination]) -> list[Block]:
    """It is taught as the film's. The parser knows it as shared by where it stands."""
    if pools.rng.random() < 0.35:
        return []
    concluded = pools.rng.sample(examinations, pools.rng.randint(1, len(examinations)))
    lines = [Line(examination.conclusion.text, "film") for examination in concluded]
    return [Block(AS_HEADED, pools.rng.choice(["Impression", "Impression", "Conclusion", "Summary"]), lines)]
