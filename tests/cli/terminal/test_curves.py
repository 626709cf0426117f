from matchctl.terminal.curves import Axis, curve_rows


def test_a_curve_is_empty_or_full_only_where_the_match_is_settled():
    chances = [(chance, 1 - chance) for chance in (0, 0.001, 0.25, 0.5, 0.75, 0.999, 1)]
    assert curve_rows(chances, 1, Axis(7, 7), 2) == ["    ▄▇█", " ▁▄████"]
    assert curve_rows(chances, 2, Axis(7, 3), 1) == ["█▄ "]


def test_every_entry_of_a_short_log_is_found_in_its_own_column():
    axis = Axis(entries=41, width=78)
    assert [axis.entry_at(axis.column_of(entry)) for entry in range(1, 42)] == list(range(1, 42))
    assert (axis.column_of(1), axis.column_of(41)) == (0, 77)
