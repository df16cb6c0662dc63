"""Fixtures for the tests of pages."""

from contextlib import ExitStack
from functools import cache

import pytest
from browser import chromium, firefox

pytest.register_assert_rewrite("page_checks")
BROWSERS = {"chromium": chromium, "firefox": firefox}


@pytest.fixture(scope="session")
def started(tmp_path_factory):
    """Gives a browser by its name. Each is started once, when it is first needed."""
    with ExitStack() as running:

        @cache
        def start(name):
            return running.enter_context(BROWSERS[name](tmp_path_factory.mktemp(name)))

        yield start


@pytest.fixture(params=[pytest.param(name, marks=pytest.mark.browser) for name in BROWSERS])
def browser(request, started):
    """Each browser in turn."""
    return started(request.param)
