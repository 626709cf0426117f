"""A table's or a tournament's stream as a page reads it, with no browser."""

import json

from tests.support.connect import Stream

PAGE_SERVICE = "match_api.pages.v1.PageService"
HALL_SERVICE = "match_api.pages.v1.HallService"


def changed(old, changes):
    if isinstance(changes, list):
        return changes[0]
    for key, inner in changes.items():
        if isinstance(old, dict):
            old[key] = changed(old[key], inner)
        elif key == "length":
            del old[inner[0] :]
        elif int(key) < len(old):
            old[int(key)] = changed(old[int(key)], inner)
        else:
            old.append(changed(None, inner))
    return old


class TableStream(Stream):
    def __init__(self, url, match_id="", credential="", after=0):
        request = {"matchId": match_id, "after": after}
        super().__init__(url, "WatchTable", request, credential=credential, service=PAGE_SERVICE)
        self.view, self.updates, self.messages = None, [], []

    def until(self, wanted):
        """Reads on to the first view that is wanted."""
        while not (self.view and wanted(self.view)):
            self.messages.append(message := next(self))
            self.updates += message.get("news", {}).get("updates", [])
            if "changes" in message:
                self.view = changed(self.view, json.loads(message["changes"]))
        return self.view

    def at(self, entry):
        return self.until(lambda view: view["entry"] >= entry)


class HallStream(Stream):
    def __init__(self, url, credential="", **request):
        super().__init__(url, "WatchHall", request, credential=credential, service=HALL_SERVICE)
        self.view, self.own, self.entries, self.messages = None, None, [], []

    def until(self, wanted, part="view"):
        """Reads on until a part is as wanted."""
        while not (getattr(self, part) and wanted(getattr(self, part))):
            self.messages.append(message := next(self))
            self.entries += message.get("entries", [])
            for name in {"view", "own"} & message.keys():
                setattr(self, name, changed(getattr(self, name), json.loads(message[name])))
        return getattr(self, part)
