"""Find and press whatever controls a page has. All that the access tests know of the pages' insides is here."""

from contextlib import contextmanager

from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

SIGN_IN_FORM = "Sign in to hilum"
UPLOAD_BUTTON = "Add reports"

_TIMEOUT_MILLISECONDS = 90_000
_UPLOAD = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"report_id,patient_id,text\nnew,new,No mass.\n"}
_BUTTONS = ":is(.stButton, .stFormSubmitButton, .stBidiComponent) button:enabled:visible"
# Streamlit fetches an element's code when it first needs it, and shows a skeleton meanwhile.
_IS_DRAWN = """([text, title]) => {
    const app = document.querySelector('.stApp[data-test-script-state=notRunning]')
    return app?.textContent.includes(text)
        && (!title || app.querySelector('h1')?.textContent.includes(title))
        && !app.querySelector('[data-testid=stSkeleton], .stBidiComponent:not(:has(.case))')
}"""
_GO_TO = """address => {
    history.pushState({}, '', address)
    dispatchEvent(new PopStateEvent('popstate'))
}"""
# A component's button may refuse a case that has only just opened, ask first, or tell the server nothing.
_PRESS = """async button => {
    const pause = () => new Promise(resolve => setTimeout(resolve, 50))
    const component = button.closest('.stBidiComponent')
    button.click()
    if (!component) return
    while (component.textContent.includes('only just opened')) {
        await pause()
        button.click()
    }
    const choices = [...component.querySelectorAll('dialog[open] button')]
    choices.find(choice => choice.textContent.includes('Confirm'))?.click()
    await pause()  // Streamlit sends an event from a timer, which is then due first
    dispatchEvent(new PopStateEvent('popstate'))
}"""


def wait_for(page, text, *, title=""):
    """Until a page with this text is wholly drawn. It must be a text that the page before did not have."""
    page.wait_for_function(_IS_DRAWN, arg=[text, title], timeout=_TIMEOUT_MILLISECONDS)


def go_to(page, address):
    """Without loading the app again, and whether or not the menu offers it."""
    with _running_the_script(page):
        page.evaluate(_GO_TO, address)


def other_tabs(page):
    return page.get_by_role("tab", selected=False).all_text_contents()


def fill_in(page):
    """So that each button has something to save."""
    main = page.get_by_test_id("stMain")
    main.locator("details").evaluate_all("all => all.forEach(one => one.open || one.firstChild.click())")
    _wait_for_the_browser(page)
    empty_boxes = [box for box in main.locator(".stTextInput input:enabled:visible").all() if not box.input_value()]
    for box in empty_boxes:
        box.fill("effusion")  # a good name, and a search that finds something
        if box.evaluate("box => Boolean(box.closest('.stForm'))"):
            box.blur()
            continue
        with _running_the_script(page):
            box.blur()
    for chooser in main.locator("input[type=file]").all():
        chooser.set_input_files(_UPLOAD)
        wait_for(page, UPLOAD_BUTTON)


def buttons(page):
    """By label. Of those that share one, the last."""
    found = page.get_by_test_id("stMain").locator(_BUTTONS)
    return {label: found.nth(number) for number, label in enumerate(found.all_text_contents())}


def press(button):
    button.evaluate(_PRESS)


@contextmanager
def _running_the_script(page):
    """`page.socket` is the page's websocket."""
    with page.socket.expect_event("framereceived", _is_end_of_script, timeout=_TIMEOUT_MILLISECONDS):
        yield
    _wait_for_the_browser(page)


def _wait_for_the_browser(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    wait_for(page, "")


def _is_end_of_script(frame):
    return ForwardMsg.FromString(frame).HasField("script_finished")
