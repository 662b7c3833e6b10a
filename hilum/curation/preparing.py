"""Put a reviewer's change into the form in which it is shown and logged."""

from dataclasses import replace

from hilum.curation.snapshot import Snapshot
from hilum.ontology import Kind, Linker
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.ontology.phrases import ORGAN_WORDS, without_organ
from hilum.words import WORD


def prepare(change: Change, snapshot: Snapshot, linker: Linker) -> Change:
    """Checked, in one spelling, with each phrase at its organ, and with the terms that it adds to the lexicon."""
    phrases = tuple(sorted({" ".join(phrase.lower().split()) for phrase in change.phrases} - {""}))
    change = replace(change, phrases=phrases, name=" ".join((change.name or "").split()) or None)
    change.check(linker.ontology)
    whole = {each for phrase in phrases for each in _whole_phrases(phrase, change, snapshot, linker)}
    change = _about_guesses(replace(change, phrases=tuple(sorted(whole))), snapshot)
    return replace(change, new_terms=_new_terms(change, snapshot, linker))


def _whole_phrases(phrase: str, change: Change, snapshot: Snapshot, linker: Linker) -> list[str]:
    """A phrase that is typed with no organ also means that phrase at the site, or at the cluster's own organ."""
    ontology = linker.ontology
    typed = linker.phrases.read(phrase)
    is_member = change.cluster and phrase in snapshot.phrases_in(change.cluster)
    if typed.organ or is_member or change.action is Action.REJECT:
        return [phrase]
    if change.site:
        organ = linker.phrases.organ_at(ontology.concepts[Kind.ANATOMY, change.site])
        return [f"{ORGAN_WORDS[organ]} {phrase}" if organ else phrase]
    if change.action is Action.ADD and _is_unknown(phrase, linker):  # it becomes a term
        return [phrase]
    members = snapshot.members[snapshot.members["cluster"] == change.cluster] if change.cluster else snapshot.members
    home = change.target if change.cluster in (None, UNCLASSIFIED) else change.cluster
    sites = ontology.homes(ontology.concepts[Kind.DISORDER, home or UNCLASSIFIED])
    at_home = members.loc[members["organ"].isin([linker.phrases.organ_at(site) for site in sites]), "phrase"]
    whole = [other for other in at_home if linker.phrases.read(other).stems == typed.stems]
    return whole if whole and change.cluster else [phrase, *whole]


def _about_guesses(change: Change, snapshot: Snapshot) -> Change:
    """To accept or reject a learnt link is to decide on a phrase that is still unclassified."""
    unknown = snapshot.mentions_with(UNCLASSIFIED, change.phrases)
    guessed = set(unknown.loc[unknown["guess"] == change.home, "phrase"])
    if change.action is Action.ACCEPT and guessed == set(change.phrases):
        return replace(change, action=Action.MOVE, cluster=UNCLASSIFIED, target=change.cluster)
    if change.action is Action.REJECT and guessed:
        return replace(change, cluster=UNCLASSIFIED)
    return change


def _new_terms(change: Change, snapshot: Snapshot, linker: Linker) -> tuple[str, ...]:
    """A phrase that is moved becomes a term, for the lexicon extractor, unless that could change other findings."""
    unknown = [phrase for phrase in change.phrases if _is_unknown(phrase, linker)]
    if change.action is Action.ADD:
        return tuple(unknown)
    if change.cluster != UNCLASSIFIED or change.action not in (Action.MOVE, Action.SPLIT):
        return ()
    members = snapshot.members
    is_moved = (members["cluster"] == UNCLASSIFIED) & members["phrase"].isin(change.phrases)
    others = [linker.lexicon.stems(phrase) for phrase in members.loc[~is_moved, "phrase"]]
    words = {phrase: linker.lexicon.stems(without_organ(phrase)) for phrase in unknown}
    return tuple(phrase for phrase in unknown if not any(words[phrase] <= other for other in others))


def _is_unknown(phrase: str, linker: Linker) -> bool:
    """Whether it ends in no term for a finding."""
    words = WORD.findall(phrase)
    last_terms = [term for term in linker.lexicon.find(words) if term.stop == len(words)]
    return not any(concept.is_head for term in last_terms for concept in term.concepts)
