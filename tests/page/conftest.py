"""Chromium, against the real server. Any error of the page, or request to another origin, fails the test."""

import os

import pytest

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_NO_NAMES = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="module", autouse=True)
def chromium():
    if not (program := os.environ.get("TEST_CHROMIUM")):
        pytest.skip("needs a browser: set TEST_CHROMIUM to its path, as .ci/run does")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*_QUIET, _NO_NAMES])


@pytest.fixture
def visit(chromium):
    contexts, faults = [], []

    def opened(served, address=None, **options):
        contexts.append(
            chromium.new_context(**{"locale": "en-US", "viewport": {"width": 1400, "height": 900}} | options)
        )
        page, own = contexts[-1].new_page(), (served.url, f"blob:{served.url}")
        page.set_default_timeout(30_000)
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        page.goto(served.link())
        page.get_by_role("navigation", name="Views").wait_for()
        if address:
            page.goto(served.url + address)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
