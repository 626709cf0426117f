import pytest

from matchctl.files.html import assets


def test_a_module_that_several_need_comes_once_and_before_them():
    joined = assets.script("replay/offline.js")
    assert joined.count('modules["common/dom.js"] = ') == 1
    assert joined.index('modules["common/dom.js"] = ') < joined.index(' = modules["common/dom.js"]')
    assert "</script" not in joined.lower()


@pytest.mark.parametrize("line", ["export default 1;", 'import * as all from "./a.js";', "export let count = 0;"])
def test_a_form_of_import_or_export_that_cannot_be_joined_is_refused(monkeypatch, line):
    monkeypatch.setattr(assets, "_read", lambda name: f"{line}\n")
    with pytest.raises(ValueError, match=r"odd\.js cannot go into an offline page"):
        assets.script("odd.js")
