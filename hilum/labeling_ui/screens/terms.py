"""One phrase at a time, the most pressing first, blind to what colleagues answered."""

from functools import partial
from typing import Any

import streamlit as st

from hilum.curation import Action, Change
from hilum.labeling_ui import confirming, drawing
from hilum.labeling_ui.visit import Visit
from hilum.ontology.changes import UNCLASSIFIED


def draw(visit: Visit) -> None:
    st.title("Terms to review", anchor=False)
    with st.spinner("Clustering the phrases…"):
        queue, members = visit.curation.queue(visit.reviewer), visit.curation.members()
    ledger = visit.curation.ledger()
    open_to_review = members["needs_review"] | members["agreed"]
    total = max(1, len(queue), int(open_to_review.sum()))
    st.progress(1 - len(queue) / total, f"Round {ledger.round}: {len(queue):,} of {total:,} terms wait for you")
    # A case that was gone back to stays in view until something more is decided.
    back_to, decided = st.session_state.get("back_to", (None, None))
    again = members[members["topic"] == back_to] if decided == st.session_state.get("decided") else members[:0]
    cases = again if len(again) else queue
    if cases.empty:
        st.success("Nothing is left for you in this round.")
        st.page_link(visit.pages["consensus"], label="Go to Consensus")
        return
    case: dict[Any, Any] = cases.iloc[0].to_dict()
    names = visit.names()
    reading, answering = st.columns([5, 4], gap="large")
    with reading:
        st.header(drawing.plain(f"“{case['phrase']}”"), anchor=False)
        place = "hilum does not know it" if case["cluster"] == UNCLASSIFIED else f"now in {names[case['cluster']]}"
        st.caption(
            drawing.plain(
                f"{drawing.count(case['mentions'], 'mention')}, {drawing.count(case['subjects'], 'patient')} · {place}"
            )
        )
        drawing.examples(visit.curation.examples(case["cluster"], case["phrase"]))
    with answering:
        if not confirming.draw_pending(visit):
            alike = members.loc[(members["group"] == case["group"]) & (members["group"] != ""), "phrase"].tolist()
            _draw_answers(visit, case, alike)


def _draw_answers(visit: Visit, case: dict[Any, Any], alike: list[str]) -> None:
    names, members = visit.names(), visit.curation.members()
    change = partial(Change, cluster=case["cluster"], phrases=(case["phrase"],))

    def answer(label: str, key: str, chosen: Change, help: str | None = None) -> None:
        st.button(drawing.plain(label), shortcut=key, width="stretch", help=help, on_click=_answer, args=[chosen])

    st.subheader("What does it mean?", anchor=False)
    if case["cluster"] != UNCLASSIFIED:
        answer(f"It is right in {names[case['cluster']]}", "A", change(action=Action.ACCEPT))
    for number, offer in enumerate(case["offers"], 1):
        known = ", ".join(members[members["cluster"] == offer].nlargest(5, "mentions")["phrase"])
        answer(
            names[offer],
            str(number),
            change(action=Action.MOVE, target=offer),
            known and drawing.plain(f"Such as: {known}"),
        )
    if case["cluster"] == UNCLASSIFIED:
        answer("An abnormality that needs no cluster", "A", change(action=Action.ACCEPT))
    answer("It is no finding", "X", change(action=Action.EXCLUDE))

    clusters = [cluster.id for cluster in visit.curation.clusters()]
    key = f"other {case['topic']} {st.session_state.get('decided')}"

    def move_to_chosen() -> None:
        if st.session_state[key]:
            _answer(change(action=Action.MOVE, target=st.session_state[key]))

    st.selectbox(
        "Another cluster",
        clusters,
        index=None,
        format_func=names.__getitem__,
        placeholder="Type to search",
        key=key,
        on_change=move_to_chosen,
    )
    with st.expander("A new cluster", expanded=bool(alike)):
        name = st.text_input("Its name", case["phrase"].capitalize(), key=f"name {key}")
        parent = st.selectbox(
            "A kind of", clusters, clusters.index("abnormality"), names.__getitem__, key=f"parent {key}"
        )
        others = [phrase for phrase in alike if phrase != case["phrase"]]
        joining = st.multiselect("With these like phrases", others, key=f"with {key}") if others else []
        answer(
            f"Make the cluster “{name}”",
            "N",
            change(action=Action.SPLIT, target=parent, name=name, phrases=(case["phrase"], *joining)),
        )
    with st.container(horizontal=True):
        st.button("Skip", shortcut="S", on_click=_skip, args=[visit, case["topic"]], help="It comes back next round.")
        last = st.session_state.get("last_case")
        back = {"back_to": (last, st.session_state.get("decided"))}
        is_gone = last == case["topic"] or last not in set(members["topic"])
        st.button("Go back", shortcut="B", on_click=st.session_state.update, kwargs=back, disabled=is_gone)


def _answer(change: Change) -> None:
    st.session_state["last_case"] = change.topics()[0]
    confirming.ask(change)


def _skip(visit: Visit, topic: str) -> None:
    st.session_state.update(last_case=topic, back_to=(None, None))
    drawing.act(lambda: visit.curation.consensus().skip(visit.reviewer, topic))
