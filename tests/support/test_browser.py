"""The tabs that the pages' tests use."""

import pytest


@pytest.fixture
def pages_at_its_end():
    """Stands for a server or a relay."""
    pages = []
    yield pages
    assert [page.is_closed() for page in pages] == [True]


def test_tabs_close_before_a_fixture_that_was_set_up_after_them(new_tab, pages_at_its_end):
    tab = new_tab()
    pages_at_its_end.append(tab.page)
    tab.forgive_failed_requests()
    tab.page.evaluate("console.error('Failed to load resource: net::ERR_FAILED'); console.error('Anything else')")
    assert tab.take_complaints() == ["Anything else"]
