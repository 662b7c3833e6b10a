"""Make new reports from the corpus's blocks and sentences, so that no role can be told from its neighbours' words."""

from hilum.reports.training.corpus import CONTINUED, Block, Line, Report
from hilum.reports.training.pools import Pools, after_clause

# How often a made-up report has each block besides its findings and impression, in their usual order.
_ABOVE = {
    "header": 0.12,
    "title": 0.3,
    "history": 0.7,
    "technique": 0.2,
    "comparison": 0.45,
    "prior": 0.04,
    "preliminary": 0.08,
}
_BELOW = {
    "recommendation": 0.12,
    "communication": 0.08,
    "prior": 0.07,
    "preliminary": 0.02,
    "addendum": 0.04,
    "attestation": 0.04,
    "footer": 0.3,
}


def varied(pools: Pools, report: Report) -> Report:
    """A written report, often without its title, and with clutter from others."""
    rng = pools.rng
    blocks = list(report.blocks)
    has_film = any(line.role == "film" for block in blocks for line in block.lines)
    if has_film and rng.random() < 0.55:
        blocks = [block for block in blocks if block.name not in ("title", "technique")]
    if has_film and rng.random() < 0.25:
        blocks = [block for block in blocks if block.name in ("findings", "impression", "addendum")] or blocks
    if report.kind == "other" and rng.random() < 0.25:  # so that a chest complaint does not make a chest film
        blocks = [pools.block(rng.choice(["history", "comparison"])), *blocks]
    if rng.random() < 0.12:
        blocks.insert(0, pools.block("header"))
    if rng.random() < 0.2:
        blocks.append(pools.block("footer"))
    if report.kind == "not_reported" and rng.random() < 0.6:
        blocks = [pools.block("title"), pools.block("history")][rng.randrange(2) :] + [
            block for block in blocks if block.name not in ("title", "history")
        ]
    return Report(report.kind, blocks)


def snippet(pools: Pools) -> Report:
    """A few findings with nothing around them, as a user might type, or as a figure's caption."""
    findings = pools.film("findings", pools.rng.choice([1, 1, 1, 2, 2, 3]))
    if pools.rng.random() < 0.12:
        first, *rest = pools.findings_as("film", most=2)
        caption = after_clause(pools.one_of("caption_openings"), first.text.rstrip("."))
        findings = findings._replace(lines=[Line(f"{caption} {pools.one_of('caption_endings')}", "film"), *rest])
    return Report("chest", [findings])


def made_up(pools: Pools) -> Report:
    rng = pools.rng
    if rng.random() < 0.03:
        return _request(pools)
    film = [pools.film("findings", rng.randint(1, 8)), pools.film("impression", rng.choice([1, 1, 1, 2, 2, 3, 4]))]
    film = rng.choices([film, film[:1], film[1:]], [7, 2, 1])[0]
    if len(film[0].lines) > 1 and rng.random() < 0.1:
        film[:1] = _interrupted(pools, film[0])
    above = [pools.block(name) for name, share in _ABOVE.items() if rng.random() < share]
    below = [pools.block(name) for name, share in _BELOW.items() if rng.random() < share]
    if rng.random() < 0.3:
        rng.shuffle(above)
    blocks = [*above, *film, *below]
    if rng.random() < 0.12:  # the impression, or another block, stands out of its usual order
        moved = rng.choice([film[-1], rng.choice(blocks)])
        blocks.remove(moved)
        blocks.insert(0 if moved is film[-1] else rng.randint(0, len(blocks)), moved)
    return Report("chest", blocks)


def _request(pools: Pools) -> Report:
    """An order that nobody has reported on yet. Its history may be a bare diagnosis."""
    history = pools.block("history")
    if pools.rng.random() < 0.5:
        diagnosis = Line(pools.rng.choice(pools.short_findings), "history")
        history = Block("history", pools.rng.choice(["History", "Indication", "Clinical history"]), [diagnosis])
    return Report("chest", [pools.block("title"), history][pools.rng.randrange(2) :])


def _interrupted(pools: Pools, findings: Block) -> list[Block]:
    """A short block in the middle, after which the findings go on with no heading."""
    cut = pools.rng.randrange(1, len(findings.lines))
    inside = pools.block(pools.rng.choice(["recommendation", "comparison", "communication", "history", "technique"]))
    rest = Block(CONTINUED, "", findings.lines[cut:])
    return [findings._replace(lines=findings.lines[:cut]), inside._replace(lines=inside.lines[:1]), rest]
