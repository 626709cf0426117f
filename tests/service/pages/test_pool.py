from match_service.pages.pool import Pool


def test_equal_values_share_a_place_and_those_that_only_compare_equal_do_not():
    pool = Pool()
    assert pool.add([{"a": 1}, {"a": 1}, True, 1.0, ["a"]]) == 6
    assert repr(pool.items) == repr(["a", [0], 1, [~1, 2], True, 1.0, [3, 3, 4, 5, 1]])


def test_naming_a_like_value_changes_nothing_that_is_stored():
    values = [{"a": [1, 2], "b": "x"}, {"a": [1, 2, 3], "b": ["x"]}, {"b": {"c": 1}}, ["b"], {"a": [1, 2], "b": "x"}]
    plain, helped, like = Pool(), Pool(), None
    for value in values:
        like = helped.add(value, like)
        assert like == plain.add(value)
    assert helped.items == plain.items
