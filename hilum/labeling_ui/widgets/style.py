"""The style sheet and the script that every page has, and colours for charts. All suit both light and dark."""

TEAL = "#1a869e"
AMBER = "#e08a1e"
GREY = "#8a9aa1"
FAINT_GREY = "rgba(138, 154, 161, 0.35)"

STYLE = """<style>
:root {
    --present: rgba(255, 176, 20, .36);
    --uncertain: rgba(150, 100, 240, .3);
    --absent: rgba(125, 155, 170, .27);
    --rule: rgba(138, 154, 161, .42);
    --muted: color-mix(in srgb, currentColor 68%, transparent);
}
.block-container { padding: 3rem clamp(1rem, 2.5vw, 2.5rem) 5rem; max-width: 100rem; }
.sentence { border-left: 3px solid var(--rule); padding: .1rem 0 .1rem .7rem; margin: 0 0 .55rem; }
.sentence small { color: var(--muted); display: block; }
mark { border-radius: 3px; padding: 0 .15em; color: inherit; background: var(--present); font-weight: 600; }
mark.absent { background: var(--absent); font-weight: 400; }
mark.uncertain { background: var(--uncertain); font-style: italic; }
mark.hypothetical { background: none; font-weight: 400; outline: 1px dashed #8a9aa1; }
u { text-decoration: underline dotted #8a9aa1; text-underline-offset: 3px; }
.report { white-space: pre-wrap; line-height: 1.75; padding: .8rem; border: 1px solid var(--rule); border-radius: 8px; }
.aside { color: var(--muted); font-style: italic; }
.table { overflow-x: auto; }
.table table { border-collapse: collapse; font-size: .9rem; }
.table :is(th, td) { padding: .3rem clamp(.4rem, .7vw, .8rem); border-bottom: 1px solid var(--rule); text-align: left; }
.table th { background: rgba(138, 154, 161, .14); }
.stGraphVizChart { overflow-x: auto; svg { max-width: max(100%, 52rem); } .rare text { fill: currentColor; } }
.stButtonGroup [aria-checked=true] { color: inherit !important; p { font-weight: 600; } }

/* Where Streamlit would cut a column's words short, the columns wrap. */
[data-testid=stFileUploaderDropzoneInstructions] span { white-space: normal; }
.st-key-export_columns .stColumn { min-width: min(27rem, 100%); }
.st-key-export_columns .stHorizontalBlock { gap: 1rem 3rem; }
@media (width < 1200px) { .st-key-cards .stColumn { min-width: 40%; } }
.st-key-report .stColumn:last-child { container-type: inline-size; }
@container (width < 24.5rem) {
    .st-key-report .stButtonGroup button {
        flex: 1 0 40%; min-width: max-content; margin: 1px; padding-inline: .25rem; border-radius: .4rem;
    }
}

/* A page with a case gives it all the room that there is. */
.block-container:has(.st-key-reading, .st-key-adjudicating, .st-key-studying) {
    --above-title: .75rem;
    --above-case: calc(var(--above-title) + 3.25rem);
    padding: var(--above-title) 1rem 0;
    max-width: none;
    > .stVerticalBlock { gap: .75rem; }
    .stApp:has(.stSidebar[aria-expanded=false]) & { --above-title: 3.5rem; }
}
.stApp:has(.st-key-reading, .st-key-adjudicating, .st-key-studying):has(.stSidebar[aria-expanded=true]) .stAppHeader {
    display: none;
}
.st-key-title h1 { padding: 0; }
/* Streamlit fades what it is slow to redraw, which would wash out a film that is being read. */
.stElementContainer:has(.case) { opacity: 1 !important; }
</style>"""

# Streamlit ignores a shortcut while an input has the focus, which a slider or a list keeps after it has been used.
RELEASE_FOCUS = """<script>document.onpointerup = event => {
    const used = event.target.closest('.stSlider, .stCheckbox, [role=option]')
    if (used) setTimeout(() => document.activeElement.matches('input') && document.activeElement.blur(), 100)
}</script>"""
