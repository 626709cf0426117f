"""JSON spellings of one entry, as the table in docs/log-format.md accepts and refuses them."""


def _each(template, *values):
    return [template.replace("@", value) for value in values]


_NUMBER, _SALT, _TIME = '{"number":@}', '{"salt":"@"}', '{"time":"@"}'
_ENUM = '{"cause":{"action":{"choice":{"royalFourCes":{"chooseSuit":{"suit":@}}}}}}'

# In each list, all spell what the first does.
SAME = [
    _each(_NUMBER, "10", "10.0", "1e1", "1E+1", "100e-1", '"10"', '"10.0"', '"1e1"', "10.0000000000000000001"),
    _each(_NUMBER, "4294967295", '"4294967295"', "4.294967295e9"),
    ["{}", *_each(_NUMBER, "0", "-0", "-0.0", '"-0"', "null", "1e-999"), '{"draws":null,"events":[],"salt":""}'],
    _each(_SALT, "+/8=", "-_8=", "+_8", "+\\/8="),
    _each(_SALT, "AQ==", "AQ"),
    _each(
        _TIME,
        "2027-01-15T08:00:00.250Z",
        "2027-01-15T08:00:00.25Z",
        "2027-01-15T09:30:00.2500000+01:30",
        "2027-01-14T08:01:00.250000000-23:59",
    ),
    _each(_TIME, "0001-01-01T00:00:00Z", "0001-01-01T01:00:00+01:00"),
    _each(_TIME, "9999-12-31T23:59:59.999999999Z", "9999-12-31T23:59:59.999999999-00:00"),
    _each('{"cause":{@}}', '"commandId":"\\u00eb\\ud83c\\udfb2"', '"command_id":"ë🎲"', '"\\u0063ommandId":"ë🎲"'),
    _each('{"cause":{"commandId":"@"}}', '\\ufeff}\\",:{\\\\', "\ufeff}\\u0022,:{\\u005c"),
    _each('{"cause":{@}}', '"look":{}', '"look":[]', '"join":null,"look":{}', '"look":{},"join":null'),
    _each('{"draws":[@]}', "{}", "[]", '{"value":null}'),
    _each('{"draws":[{"value":@}]}', "0", '"0"', "-0.0"),
    _each(_ENUM, '"SUIT_CLUBS"', "1", "1.0"),
    _each(_ENUM, "-7", "-7e0"),
]

REFUSED = [
    *_each(_NUMBER, '"1_0"', '"+10"', '"010"', '"10."', '".1e2"', '" 10"', '"10\\n"', '"\\t10"', '"٢"', '"0xa"', '""'),
    *_each(_NUMBER, "10.5", "true", "-1", "4294967296", "1e999", "NaN", '"Infinity"', "[10]", "{}", "010", "9" * 5000),
    *_each(_SALT, "AR==", "AQ=", "AQ===", "AAAA=", "AAAA====", "A", "=", "A Q==", "AQ==\\n", "AQ==AQ==", "AAB=", "é"),
    *_each('{"salt":@}', "0", "false", "[]", "{}"),
    *_each(_TIME, "2027-01-15t08:00:00Z", "2027-01-15T08:00:00z", "2027-01-15T08:00:00", "2027-01-15 08:00:00Z"),
    *_each(_TIME, "2027-1-15T8:0:0Z", "2027-02-30T08:00:00Z", "2027-01-15T23:59:60Z", "2027-01-15T24:00:00Z"),
    *_each(_TIME, "0000-12-31T23:30:00-01:00", "0001-01-01T00:00:00+00:01", "9999-12-31T23:59:59-00:01"),
    *_each(_TIME, "٢٠٢٧-01-15T08:00:00Z"),
    *_each('{"time":"2027-01-15T08:00:00@"}', ".Z", ".2_5Z", ".25e0Z", ".0000000000Z", ",5Z", "Z\\n"),
    *_each('{"time":"2027-01-15T08:00:00@"}', "+1:0", "+0100", "+24:00", "+00:60"),
    *_each('{"time":@}', "0", "{}", "[]", '{"seconds":1}'),
    *_each(_ENUM, '"1"', '"1_0"', "1.5", "true", "2147483648", '"suit_clubs"', '""', "[]", '"toString"'),
    *_each('{"events":[{"audience":{"everyone":@}}]}', '"true"', "1"),
    *_each('{"cause":{"commandId":@}}', "1", '"\\ud800"', '"\\udfb2\\ud83c"', '"\t"', "[]"),
    *_each('{"cause":@}', '""', "0", "false", "[{}]", '["seat"]', '{"look":{},"join":{}}', '{"kind":"look"}'),
    *_each('{"cause":{@}}', '"commandId":"a","command_id":"a"', '"commandId":null,"command_id":"a"', '"CommandId":""'),
    *_each('{"draws":@}', "{}", "[null]", '""', "[[{}]]"),
    *_each(
        "{@}", '"number":1,"number":1', '"number":1,"\\u006eumber":1', '"__proto__":{}', '"number":1,', '"mood":null'
    ),
    "[]",
    "\u00a0{}",
    "{},",
]
