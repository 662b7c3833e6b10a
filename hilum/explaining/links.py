"""How a finding's words led to its disorders."""

from hilum.explaining.records import ExplainedLink, LinkMethod
from hilum.findings import Finding
from hilum.findings.mentions import Mention
from hilum.ontology import Concept, Kind, Link, Linker
from hilum.ontology.concepts import Concepts, Review, sorted_by_id
from hilum.words import WORD


def explain_link(finding: Finding, linker: Linker) -> ExplainedLink:
    method, description = _method_of(finding, linker)
    disorders = {disorder.id: disorder.name for disorder in finding.link.disorders}
    return ExplainedLink(disorders=disorders, method=method, description=description)


def words_of(finding: Finding) -> str:
    """The finding's text, as the graph and the evidence have it."""
    return finding.sentence[finding.mention.start : finding.mention.end]


def _method_of(finding: Finding, linker: Linker) -> tuple[LinkMethod, str]:
    """Each way of linking has a case here. One that can overrule another stands above it."""
    link = finding.link
    mention = finding.mention
    heads, _ = linker.read(mention.feature, mention.phrases)
    if link.similarity is not None:  # its review, if it has one, is a merge
        return LinkMethod.LEARNT, f"learnt, with similarity {link.similarity:.2f}: no term fits “{mention.feature}”"
    if link.review:
        return LinkMethod.REVIEW, _describe_review(link.review)
    if finding.antecedent:
        return LinkMethod.ANTECEDENT, f"refers back to “{words_of(finding.antecedent)}”"
    if link.disorders == (linker.unclassified,):
        return LinkMethod.NOT_LINKED, f"not linked: {_why_not_linked(mention, heads, link)}"
    is_composed = not heads.issuperset(link.disorders)
    typos = _misspelt_words(mention, heads, linker)
    if typos:
        route = _describe_composition(mention, heads, link, linker) if is_composed else "a term"
        return LinkMethod.TYPO, f"{route}, with a typo corrected in {_quoted(typos)}"
    if is_composed:
        return LinkMethod.COMPOSED, _describe_composition(mention, heads, link, linker)
    return LinkMethod.TERM, f"the term {_quoted(_terms_for(heads, mention, linker))}"


def _describe_review(review: Review) -> str:
    phrase = f" on “{review.phrase}”" if review.phrase else ""
    site = f" at the {review.site.name.lower()}" if review.site else ""
    source = f", which was {review.source.name}" if review.source else ""
    return f"a reviewer's decision{phrase}{site}{source}"


def _why_not_linked(mention: Mention, heads: Concepts, link: Link) -> str:
    if not heads:
        return f"no term fits “{mention.feature}”"
    features = " + ".join(_names(sorted_by_id(heads)))
    if not link.sites:
        return f"{features} forms no disorder without a site"
    return f"{features} + {' + '.join(_names(list(link.sites)))} forms no disorder"


def _describe_composition(mention: Mention, heads: Concepts, link: Link, linker: Linker) -> str:
    """Of the modifiers, only those that a disorder's pattern asks for are named."""
    ontology = linker.ontology
    patterns = [pattern for disorder in link.disorders for pattern in disorder.patterns]
    wanted = {modifier for pattern in patterns for modifier in pattern.modifiers}
    modifiers = [modifier for modifier in link.modifiers if wanted & ontology.above(modifier)]
    features = _names(sorted_by_id(heads)) or [f"the measurement “{mention.feature}”"]
    sites = [site.name.lower() + ("" if site in link.stated_sites else " (assumed)") for site in link.sites]
    return f"composed from {' + '.join([*features, *sites, *_names(modifiers)])}"


def _misspelt_words(mention: Mention, heads: Concepts, linker: Linker) -> list[str]:
    """Those of the terms that name the finding or its sites."""
    if heads and not _terms_for(heads, mention, linker) and linker.lexicon.near(mention.feature):
        return [mention.feature]  # only the loose match found it
    _, context = linker.read(mention.feature, mention.phrases)
    sites = {concept for concept in context if concept.kind is Kind.ANATOMY}
    terms = _terms_for(heads | sites, mention, linker)
    return [word for term in terms for word in WORD.findall(term) if not linker.lexicon.knows([word])]


def _terms_for(concepts: Concepts, mention: Mention, linker: Linker) -> list[str]:
    """Each term in the mention that names one of the concepts, as it was written."""
    scans = [linker.lexicon.scan(phrase) for phrase in (mention.feature, *mention.phrases)]
    return [
        scan.text[scan.edges[2 * term.first] : scan.edges[2 * term.stop - 1]]  # each word has two edges
        for scan in scans
        for term in scan.terms
        if concepts.intersection(term.concepts)
    ]


def _names(concepts: list[Concept]) -> list[str]:
    return [concept.name.lower() for concept in concepts]


def _quoted(phrases: list[str]) -> str:
    return " and ".join(f"“{phrase}”" for phrase in dict.fromkeys(phrases))
