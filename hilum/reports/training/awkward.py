"""The kinds of report in which it is hardest to tell what counts."""

from hilum.reports.parsing.roles import AMENDMENT
from hilum.reports.training.corpus import AS_HEADED, CONTINUED, Block, Line, Report
from hilum.reports.training.pools import Pools


def awkward(pools: Pools) -> Report:
    shares = {
        _amended: 6,
        _amended_briefly: 1.5,
        _amended_in_prose: 2,
        _in_versions: 8,
        _in_numbered_versions: 0.7,
        _with_old_report: 5,
        _under_a_date: 1.5,
        _under_unusual_headings: 2,
        _with_quotation: 2,
        _after_short_history: 6,
        _after_naming_a_prior: 5,
        _after_short_advice: 2,
        _with_notes_for_patients: 1,
        _revealing: 2,
        _untitled_scan: 1,
        _untitled_abdomen: 1,
        _phantom: 0.5,
    }
    return pools.rng.choices(list(shares), list(shares.values()))[0](pools)


def _amended(pools: Pools) -> Report:
    """An addendum below its report or above it, where a heading, a signature or a title parts them."""
    rng = pools.rng
    addendum = pools.headed("addendum_headings", pools.block("addendum").lines)
    if rng.random() < 0.15:
        (withdrawn,) = pools.findings_as("superseded", most=1)
        quotation = withdrawn._replace(text=f'{pools.one_of("quoting_the_original")} "{withdrawn.text}"')
        addendum = addendum._replace(lines=[quotation, *addendum.lines])
    signature = pools.some("footer", share=0.4)
    original = pools.plain_report()
    if rng.random() < 0.35:
        return Report("chest", [*original, *signature, addendum, *pools.some("footer")])
    if rng.random() < 0.5:
        original[0] = pools.headed("original_headings", original[0].lines)
        if original[0].lines[0].role == "history":
            original.insert(0, pools.headed("original_headings", pools.block("title").lines))
            original[1] = pools.block("history")
    elif original[0].name != "title" and not signature:
        original.insert(0, pools.block("title"))
    return Report("chest", [*pools.some("header"), addendum, *signature, *original])


def _amended_briefly(pools: Pools) -> Report:
    """A few words, with no heading of their own, and an addendum as short."""
    rng = pools.rng
    original = [Line(rng.choice(pools.short_findings), "film") for _ in range(rng.randint(1, 2))]
    addendum = pools.headed("addendum_headings", [Line(rng.choice(pools.short_findings), AMENDMENT)])
    if rng.random() < 0.6:
        return Report("chest", [Block(AS_HEADED, "", original), addendum])
    return Report("chest", [addendum, pools.headed("original_headings", original)])


def _amended_in_prose(pools: Pools) -> Report:
    """A sentence, and no heading, says that what follows corrects the report."""
    opening = Line(pools.one_of("disagreeing"), "boilerplate")
    correction = Block(AS_HEADED, "", [opening, *pools.findings_as(AMENDMENT, most=2)])
    return Report("chest", [*pools.plain_report(), *pools.some("footer"), correction, *pools.some("footer")])


def _in_versions(pools: Pools) -> Report:
    """The final version, and above or below it those that it replaces."""
    rng = pools.rng
    drafts = [_introduced(pools, "preliminary", "superseded") for _ in range(rng.choice([1, 1, 1, 2]))]
    final = [pools.headed("final_headings", pools.findings_as("film", most=5))]
    if rng.random() < 0.3:
        final.append(pools.film("impression", 1))
    if rng.random() < 0.5:
        versions = drafts + (final if rng.random() < 0.8 else [_under_findings_heading(pools)])
    else:
        versions = [*(final if rng.random() < 0.4 else pools.plain_report()), *pools.some("footer"), *drafts]
    return Report("chest", [*pools.some("header", "title", "history"), *versions, *pools.some("footer")])


def _in_numbered_versions(pools: Pools) -> Report:
    """Only their numbers say that the last replaces the others."""
    rng = pools.rng
    roles = [*["superseded"] * rng.randint(1, 2), "film"]
    name = rng.choice(["v", "V", "Version ", "Rev ", "Revision ", "Issue "])
    stamp = rng.choice(["", " (0{}:10)", " (1{} May)", ", 0{}/12/2021"])
    versions = [
        Block(AS_HEADED, f"{name}{number}{stamp.format(number)}", pools.findings_as(role, most=3))
        for number, role in enumerate(roles, 1)
    ]
    log = Line(rng.choice(["Version history", "Revision log", "Audit trail"]), "boilerplate")
    above = rng.choice([pools.some("title", "history"), [Block("header", "", [log])]])
    return Report("chest", [*above, *versions, *pools.some("footer")])


def _under_a_date(pools: Pools) -> Report:
    """A dated study is this one, unless today's follows it."""
    if pools.rng.random() < 0.5:
        studies = [pools.headed("dated_studies", pools.findings_as("film", most=4)), *pools.some("impression")]
    else:
        old = pools.headed("dated_studies", pools.findings_as("comparison", most=3))
        studies = [old, pools.headed("today_headings", pools.findings_as("film", most=4))]
    return Report("chest", [*pools.some("header", "history"), *studies, *pools.some("footer")])


def _under_unusual_headings(pools: Pools) -> Report:
    """So that a heading is not taken for an old report's merely because it is unknown."""
    parts = [pools.headed("film_headings", pools.findings_as("film", most=3)) for _ in range(pools.rng.randint(1, 2))]
    above = pools.rng.choice([pools.some("title", "history", "comparison"), pools.plain_report()])
    return Report("chest", [*above, *parts, *pools.some("footer")])


def _with_old_report(pools: Pools) -> Report:
    rng = pools.rng
    old = _introduced(pools, "prior", "comparison")
    if rng.random() < 0.5:
        return Report("chest", [*pools.plain_report(), *pools.some("footer"), old, *pools.some("footer")])
    today = pools.headed("today_headings", pools.findings_as("film", most=5))
    today = rng.choice([today, today, _under_findings_heading(pools)])
    return Report("chest", [*pools.some("header", "title", "history"), old, today, *pools.some("impression", "footer")])


def _introduced(pools: Pools, name: str, role: str) -> Block:
    """Findings that do not count, under a heading or after a sentence that says so."""
    lines = pools.findings_as(role, most=4)
    if pools.rng.random() < 0.25:
        return Block(AS_HEADED, "", [Line(pools.one_of(f"{name}_notices"), role), *lines])
    if pools.rng.random() < 0.15:
        lines = pools.with_own_headings(lines)
    return pools.headed(f"{name}_headings", lines)


def _under_findings_heading(pools: Pools) -> Block:
    return Block(AS_HEADED, pools.rng.choice(["Findings", "Findings", "Report"]), pools.findings_as("film", most=5))


def _after_short_history(pools: Pools) -> Report:
    """Findings with no heading, after a few words of history that may have none either."""
    rng = pools.rng
    heading = rng.choice(["", "History", "Indication", "Hx", "Clinical details", pools.one_of("history_headings")])
    history = [Line(pools.one_of("symptoms"), "history") for _ in range(rng.choice([1, 1, 1, 2]))]
    findings = Block(CONTINUED, "", pools.findings_as("film", most=5))
    blocks = [*pools.some("title"), Block(AS_HEADED, heading, history), findings, *pools.some("impression")]
    return Report("chest", blocks)


def _after_naming_a_prior(pools: Pools) -> Report:
    """An earlier study is named and not quoted, so the findings that follow with no heading are this film's."""
    rng = pools.rng
    if rng.random() < 0.6:
        named = pools.headed("comparison_headings", [Line(pools.one_of("priors_named"), "comparison")])
        above = pools.some("header", "title", "history", "impression")
    else:
        named = Block(CONTINUED, "", [Line(pools.one_of("priors_mentioned"), "comparison")])
        above = rng.choice(
            [[], pools.some("title", "history"), [pools.film(rng.choice(["findings", "impression"]), 1)]]
        )
    findings = Block(CONTINUED, "", pools.findings_as("film", most=5))
    return Report("chest", [*above, named, findings, *pools.some("footer")])


def _after_short_advice(pools: Pools) -> Report:
    advice = Block("recommendation", "", [Line(pools.one_of("short_advice"), "recommendation")])
    rest = Block(CONTINUED, "", pools.findings_as("film", most=3))
    return Report("chest", [pools.film("findings", pools.rng.randint(1, 3)), advice, rest, *pools.some("impression")])


def _with_notes_for_patients(pools: Pools) -> Report:
    notes = [Line(pools.one_of("patient_notes"), "boilerplate") for _ in range(pools.rng.randint(1, 5))]
    return Report("chest", [*pools.plain_report(), *pools.some("footer"), pools.headed("patient_headings", notes)])


def _with_quotation(pools: Pools) -> Report:
    quoted = [line.text.rstrip(".") + "." for line in pools.findings_as("comparison", most=4)]
    quoted[0] = f'{pools.one_of("quoting")} "{quoted[0]}'
    quoted[-1] += '"'
    comparison = Block("comparison", "", [Line(text, "comparison") for text in quoted])
    return Report("chest", [*pools.some("title", "history"), comparison, *pools.findings_and_impression()])


def _revealing(pools: Pools) -> Report:
    """The findings run on from words about the technique."""
    first, *rest = pools.findings_as("film", most=4)
    opening = Line(f"{pools.one_of('revealing')} {pools.rng.choice(['', '- '])}{first.text}", "film")
    findings = Block(AS_HEADED, pools.rng.choice(["", "", "Technique"]), [opening, *rest])
    above = [*pools.some("header", "title"), pools.block("history")]
    return Report("chest", [*above, findings, *pools.some("footer")])


def _untitled_scan(pools: Pools) -> Report:
    """Findings that a radiograph could have, but for one sign."""
    lines = pools.findings_as("film", most=4)
    signed = pools.rng.randrange(len(lines))
    lines[signed] = Line(f"{lines[signed].text.rstrip('.')} {pools.one_of('other_signs')}.", "film")
    return Report("other", [Block("findings", "", lines)])


def _untitled_abdomen(pools: Pools) -> Report:
    rng = pools.rng
    texts = rng.sample(pools.sentences["abdomen"], rng.randint(1, 2))
    texts += rng.sample(pools.sentences["abdomen_edge"], rng.randint(1, 2))
    rng.shuffle(texts)
    return Report("other", [Block("findings", "", [Line(text, "film") for text in texts])])


def _phantom(pools: Pools) -> Report:
    lines = [Line(pools.one_of(name), "boilerplate") for name in ("not_a_patient", "phantom_findings") * 2]
    notes = Block("footer", "", lines[: pools.rng.randint(1, 4)])
    return Report("not_reported", [*pools.some("header", "title", share=0.6), notes, *pools.some("footer")])
