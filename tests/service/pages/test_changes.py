"""What is sent in place of a whole view."""

import json
from copy import deepcopy
from random import Random

from match_service.pages.changes import changes
from tests.support.pages import changed


def value(rng, depth):
    if depth and rng.random() < 0.8:
        if rng.random() < 0.5:
            return [value(rng, depth - 1) for _ in range(rng.randrange(4))]
        return {key: value(rng, depth - 1) for key in "abc"[: rng.randrange(2, 4)]}
    return rng.choice([None, 2, "", "x"])


def test_the_changes_make_the_new_value_of_the_old():
    rng = Random(0)
    for _ in range(500):
        old, new = value(rng, 3), value(rng, 3)
        assert changed(deepcopy(old), json.loads(json.dumps(changes(old, new)))) == new


def test_only_what_differs_is_sent():
    old = {"story": ["one", "two"], "cells": [[{"label": "a", "down": True}]], "game": "Rex"}
    new = {"story": ["one", "two", "three"], "cells": [[{"label": "a", "down": False}]], "game": "Rex"}
    assert changes(old, new) == {"story": {2: ["three"]}, "cells": {0: {0: {"down": [False]}}}}


def test_a_list_is_cut_short_in_place_and_another_decision_is_sent_whole():
    old = {"hand": ["a", "b", "c"], "decision": {"id": 1, "prompt": "act"}}
    new = {"hand": ["a", "c"], "decision": {"id": 2, "prompt": "act"}}
    assert changes(old, new) == {"hand": {1: ["c"], "length": [2]}, "decision": [new["decision"]]}
