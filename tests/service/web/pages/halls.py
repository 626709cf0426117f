"""A person at a tournament's pages."""

from match_service.auth.links import bare
from tests.service.web.pages.seats import Player, link

HOSTILE = '<img src=x onerror=alert(1)> & "Co"'
LEFTWARD = "שרה 7"


class Visitor(Player):
    def visit(self, site, page="", fragment=""):
        self.tab.open(link(site, page, fragment).removesuffix("#"))
        return self

    def enter(self, site, own_link):
        return self.visit(site, "me", bare(own_link))

    def follow(self, name):
        return self.tap(self.page.get_by_role("link", name=name).first)

    def looks_right(self):
        assert (self.tab.accessibility_faults(), self.tab.overflows_sideways()) == ([], False)
        return self

    def has_title(self, words):
        self.page.wait_for_function("(words) => document.title.includes(words)", arg=words)
        return self


def report_all(cup, paired):
    """The first player of each table wins."""
    slips = [{"table": table.number, "winner": table.players[0].number} for table in paired.tables]
    cup.call("ReportResults", slips=slips)
