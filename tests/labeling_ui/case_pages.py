"""Work the component in which cases are read, as a reviewer does."""

import re
from urllib.parse import urlencode

from browser import expect_text
from playwright.sync_api import expect

LOOK_MILLISECONDS = 450  # a page refuses to save a case that has only just opened
BRIGHTNESSES = """canvas => {
    const { data } = canvas.getContext('2d').getImageData(0, canvas.height / 2, canvas.width, 1)
    return Array.from({ length: canvas.width }, (_, x) => data[4 * x + 3] == 255 ? data[4 * x] : -1).filter(x => x >= 0)
}"""
PRESS_NOW_AND_ON_THE_NEXT_VIEW = """([first, then]) => new Promise(resolve => {
    const press = key => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))
    const pressAgain = (_, observer) => { observer.disconnect(); setTimeout(() => resolve(press(then))) }
    new MutationObserver(pressAgain).observe(document.querySelector('.case .bar'), { childList: true })
    press(first)
})"""


def among(*report_ids):
    return f"MATCH (r:Report) WHERE r.id IN {list(report_ids)} RETURN r.id AS report"


def visit(page, app, site, reviewer, path, **parameters):
    """Sign in by a link, which spares the drawing of another page."""
    key = site.reviewers.one_time_key(reviewer)
    page.goto(f"{app.address}{path}?{urlencode({'key': key, **parameters})}")
    expect_text(page, f"Signed in as {reviewer}")
    return page


def expect_case(page, number):
    expect(page.locator(".case .title")).to_contain_text(f"Case {number}")
    expect(page.locator(".case .body[inert]")).to_have_count(0)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def save(page, key="a"):
    page.wait_for_timeout(LOOK_MILLISECONDS)
    page.keyboard.press(key)


def press_as_the_case_is_drawn(page, *, first, then):
    """The second press comes just as the server's reply to the first is drawn."""
    page.wait_for_timeout(LOOK_MILLISECONDS)
    page.evaluate(PRESS_NOW_AND_ON_THE_NEXT_VIEW, [first, then])


def label_row(page, name):
    return page.locator(".labels").get_by_role("group", name=name, exact=True)


def expect_cell(page, name, value):
    expect(label_row(page, name).get_by_role("button", pressed=True)).to_have_accessible_name(value)


def number_keys(session, column):
    return str(list(session.form.labels).index(column) + 1)


def expect_message(page, text):
    message = page.locator(".case .message")
    expect(message).to_contain_text(re.compile(text))
    expect(message).to_be_in_viewport(ratio=1)


def film(page):
    return page.locator(".viewer.shown canvas")


def brightnesses(page):
    """Of the film as it is drawn, along the middle of the viewer."""
    expect(film(page)).to_be_visible()
    page.evaluate("new Promise(requestAnimationFrame)")
    return film(page).evaluate(BRIGHTNESSES)


def wait_until(page, condition):
    """For what the page sends with no sign of it, such as a draft."""
    for _ in range(600):
        if condition():
            return
        page.wait_for_timeout(50)
    raise AssertionError("The server never got it.")
