"""The style sheet and the script that every page has."""

STYLE = """<style>
.block-container { padding: 3rem 2.5rem 5rem; max-width: 100rem; }
[class*="st-key-row-"] > :last-child { flex-shrink: 0; }
.sentence { border-left: 3px solid #c9d6db; padding: .1rem 0 .1rem .7rem; margin: 0 0 .55rem; }
.sentence small { color: #5b6b73; display: block; }
mark { border-radius: 3px; padding: 0 .15em; background: #ffe2a8; font-weight: 600; }
mark.absent { background: #dde6ea; font-weight: 400; }
mark.uncertain { background: #e6dcf7; font-style: italic; }
mark.hypothetical { background: none; font-weight: 400; outline: 1px dashed #8a9aa1; }
u { text-decoration: underline dotted #5b6b73; text-underline-offset: 3px; }
.report { white-space: pre-wrap; line-height: 1.75; padding: .8rem; border: 1px solid #c9d6db; border-radius: 8px; }
.aside { color: #6b7a82; font-style: italic; }
.relations { font-size: .85rem; line-height: 1.7; color: #5b6b73; }
.cell { line-height: 1.25; }
.cell abbr { text-decoration: none; font-weight: 600; }
.cell small { display: block; color: #5b6b73; }
.table { overflow-x: auto; }
.table table { border-collapse: collapse; font-size: .9rem; }
.table :is(th, td) { padding: .3rem .8rem; border-bottom: 1px solid #e3e9ec; text-align: left; }
.table th { background: #f1f5f7; }
</style>"""

# Streamlit ignores a shortcut while an input has the focus, which a slider or a list keeps after it has been used.
RELEASE_FOCUS = """<script>document.onpointerup = event => {
    const used = event.target.closest('.stSlider, .stCheckbox, [role=option]')
    if (used) setTimeout(() => document.activeElement.matches('input') && document.activeElement.blur(), 100)
}</script>"""
