"""Score generated reports against reference reports, by what the labeler reads in each.

sides.py             the generated reports or the references, from a table that may hold both
tokenised.py         a tokenizer's traces, which are taken out first
pairing.py           which generated report goes with which reference
reading.py           all that is scored of a report, from one pass of the labeler
statements.py        a report's findings, with all the mentions of one disorder merged
nearness.py          how near two disorders or two sites are, by the ontology and conventions.toml
matching.py          finding F1, and the errors by kind
details.py           where two statements of one disorder differ
entity_graph.py      the entities and relations that count, after RadGraph
pairs.py             the scores of each pair
measures.py          every measure over a set of reports, with intervals and the paired test
scores.py            `Scores`, the result, whose page is drawn by page.py
drafts.py            the scores of hilum's own drafts
"""

from hilum.scoring.scores import Scores, score_reports

__all__ = ["Scores", "score_reports"]
