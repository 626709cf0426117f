import pytest

from match_service.pages.text import page_text

SARAH, SARAH_LEVI, OMAR = "שרה", "שרה לוי", "عمر 2"
NAMES = ("Ada", SARAH, SARAH_LEVI, OMAR, "Bo\u200f", f"{SARAH}\u2069\u202e")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Ada beats Zoë, 3 to 2.", "Ada beats Zoë, 3 to 2."),
        (f"{SARAH} 3, {OMAR} 2", f"<{SARAH}> 3, <{OMAR}> 2"),
        (f"{SARAH_LEVI}, {SARAH}'s guest", f"<{SARAH_LEVI}>, <{SARAH}>'s guest"),
        ("Bo\u200f 3", "<Bo\u200f> 3"),
        # A name cannot end its own isolation.
        (f"{SARAH}\u2069\u202e 3", f"<{SARAH}\\u2069\\u202e> 3"),
        # Other text is isolated whole, and a name is not found inside a longer word.
        (f'notes: "{SARAH}ים, קלף" 3', f'notes: "<{SARAH}ים, קלף>" 3'),
        ("a\nb", "a\\nb"),
    ],
)
def test_each_name_that_runs_from_right_to_left_is_isolated_on_its_own(text, shown):
    assert page_text(text, NAMES) == shown.replace("<", "\u2068").replace(">", "\u2069")
