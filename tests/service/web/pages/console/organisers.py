"""A person at the console."""

from tests.service.web.pages.seats import Player, link

CONSOLE = "match_api.pages.v1.ConsoleService"
FORM = "dialog[open]"


class Organiser(Player):
    def tap(self, target, **options):
        """By mouse: a test's touches come so fast that two in one place count as a double tap."""
        (self.page.locator(target).first if isinstance(target, str) else target).click(**options)
        return self

    def sign_in(self, site, token, cup=None, **address):
        self.tab.open(link(site, "console", token))
        self.sees("h2", "Tournaments")
        return self.go(t=cup.id, **address).sees(".tabs a") if cup else self

    def go(self, **address):
        self.page.evaluate("(address) => { location.hash = new URLSearchParams(address) }", address)
        return self

    def follow(self, name):
        return self.tap(self.page.get_by_role("link", name=name, exact=True).last)

    def field(self, label):
        return self.page.get_by_label(label).last

    def fill(self, label, text):
        self.field(label).fill(text)
        return self

    def select(self, label, option):
        self.page.get_by_role("combobox", name=label).last.select_option(label=option)
        return self

    def upload(self, label, name, content):
        self.field(label).set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
        return self

    def send(self, button, told=""):
        """Sends a form, and waits until it has been taken."""
        self.press(button).sees_no("dialog[open] form")
        return self.sees("#told", told) if told else self

    def refused(self, button, sentence):
        self.press(button).sees("dialog[open] .notice.error", sentence)
        # The browser itself writes each refused request to its console.
        assert [one for one in self.tab.take_complaints() if not one.startswith("Failed to load resource")] == []
        return self

    def at_table(self, number):
        return self.press(f"More for table {number}")

    def row(self, table, text):
        return self.sees(f'[data-table="{table}"]', text)

    def looks_right(self, view):
        """Axe finds nothing serious in it, and it fits the screen."""
        assert (view, self.tab.accessibility_faults(), self.tab.overflows_sideways()) == (view, [], False)
        return self
