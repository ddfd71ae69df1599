"""Acting on a page in a real browser, as a person does who has read it first."""

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def wait_out_the_pause(tab):
    """Wait until the page takes clicks and keys, which it does not for a moment after it appears."""
    tab.wait_for_load_state()
    for button in tab.locator(".paused button:visible").all()[-1:]:
        button.click(trial=True)


def press(tab, key):
    wait_out_the_pause(tab)
    with tab.expect_navigation():
        tab.keyboard.press(key)


def tap(tab, name):
    button = tab.get_by_role("button", name=name)
    with tab.expect_navigation():
        button.tap() if tab.viewport_size == PHONE["viewport"] else button.click()
