"""A cluster's terms, and everything that can be done to them and to it."""

from functools import partial

import pandas as pd
import streamlit as st

from hilum.curation import Action, Change
from hilum.labeling_ui import confirming, drawing
from hilum.labeling_ui.visit import Visit
from hilum.ontology import Kind
from hilum.ontology.changes import UNCLASSIFIED


def draw(visit: Visit) -> None:
    st.title("Clusters", anchor=False)
    with st.spinner("Clustering the phrases…"):
        members = visit.curation.members()
    names, subjects = visit.names(), visit.curation.subjects()
    usable = [UNCLASSIFIED, *(cluster.id for cluster in visit.curation.clusters())]
    ids = sorted(usable, key=lambda id_: -len(subjects.get(id_, ())))
    # The address holds the choice, so that a reload or a link comes back to it.
    chosen = st.query_params.get("cluster")
    cluster = st.selectbox(
        "Cluster",
        ids,
        ids.index(chosen) if chosen in ids else 0,
        names.__getitem__,
        key=f"cluster {chosen}",
        on_change=lambda: st.query_params.update(cluster=st.session_state[f"cluster {chosen}"]),
    )
    own = members[members["cluster"] == cluster].sort_values("mentions", ascending=False, kind="stable")
    parents = visit.workspace.ontology.concepts[Kind.DISORDER, cluster].parents
    facts = [drawing.count(len(own), "term"), drawing.count(len(subjects.get(cluster, ())), "patient")]
    st.caption(drawing.plain(" · ".join([*facts, f"a kind of {' and '.join(parent.name for parent in parents)}"])))
    with st.container():
        confirming.draw_pending(visit)
    terms, growing, whole = st.tabs(["Terms", "Add terms", "The whole cluster"])
    with terms:
        _draw_terms(visit, cluster, own)
    with growing:
        _draw_growth(visit, cluster, members)
    with whole:
        _draw_whole(visit, cluster)


def _button(label: str, change: Change, *, ready: object = True, key: str | None = None) -> None:
    st.button(label, on_click=confirming.ask, args=[change], disabled=not ready, key=key)


def _choose_cluster(visit: Visit, label: str, besides: str) -> str | None:
    ids = [cluster.id for cluster in visit.curation.clusters() if cluster.id != besides]
    return st.selectbox(
        label, ids, None, visit.names().__getitem__, placeholder="Type to search", key=f"{label} {besides}"
    )


def _choose_site(visit: Visit, sites: list[str], key: str) -> str | None:
    names = {"": "Everywhere"} | {id_: f"Only at the {name}" for id_, name in visit.names(Kind.ANATOMY).items()}
    return st.selectbox("Where", ["", *sites], format_func=names.__getitem__, key=key) or None


def _draw_terms(visit: Visit, cluster: str, own: pd.DataFrame) -> None:
    if own.empty:
        st.info("No report here uses a term of this cluster.")
        return
    names = visit.names()
    nearest = own["offers"].map(lambda offers: names[offers[0]]).astype(str)
    note = (
        ("Nearer to " + nearest).where(own["needs_review"], "").mask(own["group"] != "", "New group: " + own["group"])
    )
    table = {"Term": own["phrase"], "Mentions": own["mentions"], "Patients": own["subjects"]}
    listing, acting = st.columns([6, 4], gap="large")
    noted = pd.DataFrame(table).assign(Note=note.mask(own["agreed"], "✓ Agreed"))
    listing.dataframe(noted, hide_index=True, column_config={"Term": st.column_config.TextColumn(width=230)})
    with acting:
        key = f"{cluster} {st.session_state.get('decided')}"
        phrases = st.multiselect(
            "Terms to look at or change", own["phrase"].tolist(), placeholder="Choose terms", key=f"terms {key}"
        )
        site = _choose_site(visit, visit.curation.sites(cluster, phrases), f"site {key}")
        change = partial(Change, cluster=cluster, phrases=tuple(phrases), site=site)
        target = _choose_cluster(visit, "Move to", cluster)
        with st.container(horizontal=True):
            _button("Move", change(action=Action.MOVE, target=target), ready=phrases and target)
            _button("Accept", change(action=Action.ACCEPT, site=None), ready=phrases)
            _button("Exclude", change(action=Action.EXCLUDE), ready=phrases)
        name = st.text_input("Or split them off, as a narrower cluster called", key=f"split {key}")
        parent = "abnormality" if cluster == UNCLASSIFIED else cluster
        _button("Split", change(action=Action.SPLIT, target=parent, name=name), ready=phrases)
    with listing:
        st.caption("Patients are those in whom the term is not denied. Narrower clusters are counted by themselves.")
        for phrase in (phrases or own["phrase"].tolist())[:3]:
            st.caption(drawing.plain(f"“{phrase}” in the reports"))
            drawing.examples(visit.curation.examples(cluster, phrase, 4 if phrases else 2))


def _draw_growth(visit: Visit, cluster: str, members: pd.DataFrame) -> None:
    if cluster == UNCLASSIFIED:
        st.info("Choose the cluster that you want to add to.")
        return
    typing, where = st.columns(2)
    term = typing.text_input("A term of your own", key=f"typed {cluster} {st.session_state.get('decided')}")
    with where:
        site = _choose_site(visit, sorted(visit.names(Kind.ANATOMY)), f"added at {cluster}")
    _button("Add this term", Change(action=Action.ADD, target=cluster, phrases=(term,), site=site), ready=term)

    st.subheader("Suggested by your reports", anchor=False)
    unknown = members[(members["cluster"] == UNCLASSIFIED) & ~members["agreed"] & (members["group"] == "")]
    proposed = [Change.from_content(proposal.content) for proposal in visit.curation.ledger().open()]
    unknown = unknown[
        ~unknown["phrase"].isin([phrase for own in proposed if own.target == cluster for phrase in own.phrases])
    ]
    for phrase in unknown.loc[[offers[0] == cluster for offers in unknown["offers"]], "phrase"].head(8):
        example = visit.curation.examples(UNCLASSIFIED, phrase, 1)["sentence"].iloc[0]
        accept = Change(action=Action.MOVE, cluster=UNCLASSIFIED, target=cluster, phrases=(phrase,))
        _draw_suggestion(visit, accept, "near in meaning", example)
    if st.toggle("Also search all the text for neighbours and abbreviations", key="search_text"):
        with st.spinner("Learning how words are used here…"):
            found = visit.curation.suggestions(cluster)
        for phrase, reason, example in found[["phrase", "reason", "example"]].to_numpy():
            _draw_suggestion(visit, Change(action=Action.ADD, target=cluster, phrases=(phrase,)), reason, example)
        if found.empty:
            st.caption("Nothing more was found.")


def _draw_suggestion(visit: Visit, accept: Change, reason: str, example: str) -> None:
    phrase, key = accept.phrases[0], f"{accept.action} {accept.phrases[0]}"
    reject = Change(action=Action.REJECT, target=accept.target, phrases=accept.phrases)
    text, buttons = st.columns([3, 1], vertical_alignment="center")
    with text:
        drawing.sentence(example, phrase, note=f"“{phrase}”: {reason}")
    with buttons, st.container(horizontal=True):
        _button("Add", accept, key=key)
        propose = lambda: confirming.outcome(visit, visit.curation.propose(visit.reviewer, reject))  # noqa: E731
        st.button("Reject", key=f"not {key}", on_click=drawing.act, args=[propose])


def _draw_whole(visit: Visit, cluster: str) -> None:
    if cluster == UNCLASSIFIED:
        st.info("Unknown phrases are no cluster of their own. Move or split them under Terms.")
        return
    change = partial(Change, cluster=cluster)
    first, second = st.columns(2, gap="large")
    with first.container(border=True):
        name = st.text_input("Name", visit.names()[cluster], key=f"name {cluster}")
        _button("Rename", change(action=Action.RENAME, name=name))
    with first.container(border=True):
        st.write("A label marks every report with this cluster, or with any below it. It joins the set *curated*.")
        exists = cluster in {label.column for label in visit.workspace.label_set("curated").labels}
        _button("It is a label" if exists else "Make it a label", change(action=Action.LABEL), ready=not exists)
    with second.container(border=True):
        target = _choose_cluster(visit, "It means the same as", cluster)
        _button("Merge", change(action=Action.MERGE, target=target), ready=target)
    with second.container(border=True):
        parent = _choose_cluster(visit, "It is a kind of", cluster)
        _button("Change the parent", change(action=Action.REPARENT, target=parent), ready=parent)
