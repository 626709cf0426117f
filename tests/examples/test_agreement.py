"""verify.mjs and the product agree with the format page, and with each other on whatever file they are given."""

import json
import re
from collections import Counter
from functools import cache
from random import Random

import pytest
from google.protobuf import json_format

from match_api.v1.log_pb2 import Cause, Entry, Resignation
from match_domain.log.authorship import cause_to_sign
from match_domain.log.chain import encode
from match_domain.log.keys import SigningKey
from matchctl.files.log_file import log_text
from tests.examples.tools import EXAMPLES, node, run
from tests.faults import arbitrary
from tests.support import signatures, spellings, vectors
from tests.support.forgery import resealed
from tests.support.keyed_match import KeyedMatch
from tests.support.matches import KEY, copied
from tests.support.paths import ROOT
from tests.support.processes import matchctl

pytestmark = pytest.mark.slow

PRELUDE = f"""
import {{ readFileSync }} from "node:fs";
import * as verify from "{(EXAMPLES / "verify.mjs").as_uri()}";
import {{ parse, type }} from "{(EXAMPLES / "read-log.mjs").as_uri()}";
const [hex, unhex] = [(data) => Buffer.from(data).toString("hex"), (text) => Buffer.from(text, "hex")];
const each = (compute) => console.log(JSON.stringify(JSON.parse(readFileSync(process.argv[2], "utf8")).map(compute)));
"""


@pytest.fixture
def in_node(tmp_path):
    """Maps a JavaScript function over a list, in one process."""
    node("verify.mjs")

    def mapped(function, inputs):
        (tmp_path / "each.mjs").write_text(f"{PRELUDE}each({function});")
        (tmp_path / "inputs.json").write_text(json.dumps(inputs))
        ran = run("node", tmp_path / "each.mjs", tmp_path / "inputs.json")
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)

    return mapped


@pytest.fixture
def both(in_node, tmp_path):
    """For each file's bytes, the exit codes of an audit and of verify.mjs."""

    def codes(files):
        paths = [tmp_path / f"{number}.jsonl" for number in range(len(files))]
        for path, data in zip(paths, files, strict=True):
            path.write_bytes(data)
        verified = in_node("(path) => verify.verdict(readFileSync(path))[0]", list(map(str, paths)))
        return [(matchctl("audit", path, code=None).code, code) for path, code in zip(paths, verified, strict=True)]

    return codes


@cache
def short_log():
    played = KeyedMatch.of("royal-four-ces", clock=30)
    played.seat_all()
    for _ in range(3):
        played.act(min(played.match.decisions))
    played.rule(note={})
    played.time_out(min(played.match.decisions))
    played.add(Cause(seat=2, resignation=Resignation(after=played.match.number)))
    return played.finish()


def test_the_vectors_for_dice(in_node):
    draws = """([seed, ...entropies]) => {
      const key = verify.diceKey({ seed: unhex(seed), entropies: entropies.map(unhex) });
      return [hex(key), [0, 1, 2, 3, 4, 5, 6, 7].map((k) => verify.drawValue(key, k, 6)).join(" ")];
    }"""
    assert in_node(draws, [[bytes(range(32)).hex(), "01" * 16, "02" * 16]]) == [vectors.DICE_VALUES[1:]]


def test_the_vectors_for_the_chain(in_node):
    chain = """([body, matchId, salt, hash, key, signature]) => {
      const entry = parse("Entry", body);
      const sights = [0, 1].map((viewer) => verify.encode("Sight", verify.sight(entry, viewer)));
      const sealed = { ...entry, salt: unhex(salt), hash: unhex(hash), signature: unhex(signature) };
      verify.checkChain(sealed, undefined, 2, { matchId, serverKey: unhex(key) });
      return [verify.encode("Entry", entry), ...sights, ...verify.digestsOf(sealed, 2)].map(hex);
    }"""
    *encodings, _, whole, public, first, second, entry_hash, key, _, signature = vectors.CHAIN_VALUES
    given = [vectors.BODY, vectors.MATCH_ID, bytes(range(16)).hex(), entry_hash, key, signature]
    assert in_node(chain, [given]) == [[*encodings, whole, public, first, second]]


def test_the_vectors_for_signed_causes(in_node):
    causes = """([text, matchId, hash, key, signature]) => {
      const cause = Object.assign(parse("Cause", text), { signature: unhex(signature) });
      const signed = verify.signedBytes(cause, matchId, unhex(hash));
      const isValid = verify.isSigned(unhex(key), cause.signature, signed);
      return [hex(signed), isValid && signature, hex(verify.encode("Cause", cause))];
    }"""
    key = SigningKey(vectors.SEAT_SECRET).public.hex()
    given = [
        [text, vectors.MATCH_ID, vectors.HASHES[anchor - 1].hex(), key, signature]
        for text, anchor, signature in zip(vectors.CAUSES, (1, 5, 6), vectors.CAUSE_VALUES[1::3], strict=True)
    ]
    assert [value for values in in_node(causes, given) for value in values] == vectors.CAUSE_VALUES


def test_exactly_the_signatures_that_the_page_allows_are_valid(in_node):
    cases = signatures.cases(b"message")
    check = '([key, signature]) => verify.isSigned(unhex(key), unhex(signature), "message")'
    found = in_node(check, [[key.hex(), signature.hex()] for _, key, signature, _ in cases])
    assert [name for (name, *_, valid), taken in zip(cases, found, strict=True) if taken != valid] == []


def test_a_key_that_anyone_can_sign_for_is_a_fault_of_a_seat_or_a_server(both):
    played, logs = KeyedMatch.of("royal-four-ces"), []
    played.seat_all()
    for weak in map(signatures.WeakKey, signatures.WEAK_KEYS):
        opening, join = copied(played.entries[:2])
        join.cause.join.public_key = weak.public
        join.cause.signature = weak.sign(cause_to_sign(played.match, [opening.hash], join.cause))
        logs.append(resealed([opening, join]))
        opening.cause.opening.server_key = weak.public
        logs.append(resealed([opening], weak))
    sound, *forged = both([log_text(log).encode() for log in (played.entries[:2], *logs)])
    assert (sound, set(forged)) == ((3, 3), {(1, 1)})


def test_the_spellings_on_the_page_are_read_alike(in_node):
    found = in_node('(same) => same.map((text) => hex(verify.encode("Entry", parse("Entry", text))))', spellings.SAME)
    assert found == [[encode(json_format.Parse(same[0], Entry())).hex()] * len(same) for same in spellings.SAME]


def test_every_other_spelling_is_refused(both):
    header = log_text(short_log()).splitlines()[0]
    codes = both([f"{header}\n{text}".encode() for text in spellings.REFUSED])
    assert [(text, pair) for text, pair in zip(spellings.REFUSED, codes, strict=True) if pair != (2, 2)] == []


def test_every_field_is_known_by_both_its_names(in_node):
    messages, queue = {}, [Entry.DESCRIPTOR]
    while queue:
        message = queue.pop()
        messages[message.full_name] = [name for field in message.fields for name in (field.name, field.json_name)]
        queue += [field.message_type for field in message.fields if field.message_type]
    del messages["google.protobuf.Timestamp"]
    names = '(name) => type("Entry").root.lookupType(name).fieldsArray.flatMap((one) => [one.protoName, one.jsonName])'
    assert in_node(names, list(messages)) == list(messages.values())


def test_released_logs_are_clean_in_any_encoding_and_as_other_libraries_write_them(both):
    def rewritten(text, **options):
        header, *lines = text.splitlines()
        entries = (json_format.Parse(line, Entry()) for line in lines)
        return header + "".join(json_format.MessageToJson(entry, ensure_ascii=False, **options) for entry in entries)

    texts = [path.read_text() for path in sorted((ROOT / "tests/released/format-1/logs").glob("*.jsonl"))]
    verbose = ("always_print_fields_with_no_presence", "preserving_proto_field_name", "use_integers_for_enums")
    files = [rewritten(text, **dict.fromkeys(verbose, True)).encode() for text in texts]
    entries = copied(short_log())
    next(entry for entry in entries if entry.cause.HasField("ruling")).cause.ruling.reason = "Zoë bet €5"
    text = rewritten(log_text(resealed(entries[:7])))
    encodings = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    assert set(both(files)) == {(0, 0)}
    assert set(both([*map(text.encode, encodings), f"\ufeff{text}".encode("utf-32-be")])) == {(3, 3)}


_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[\w.]+|\{\}')
# For each kind of token, ways to write it that keep its meaning, or only seem to.
_RESPELLINGS = {
    r"\d+": ['"@"', "@.0", "@e0", "@0e-1", '"@.0"', '"0_@"', '"+@"', '"0@"', '"@."', '"@\\t"', "@.5", "-@", "[@]"],
    r'"\d{4}-.*Z"': [("Z", "+00:00"), ("Z", "-0:0"), ("Z", ".0Z"), ("Z", ".Z"), ("Z", "z"), ("-01-", "-1-")],
    r'".*="': [("=", ""), ("=", "=="), ("+", "-"), ("/", "_"), ("/", "\\/"), ("=", "\\n="), ("=", "A")],
    r'"[A-Z_]+"': ["1", '"1"', "1.0", "1.5", "true", "99"],
    r'"\w+"': [("Id", "_id"), ("Key", "_key"), ("e", "\\u0065"), ("e", "E")],
    r"\{\}": ["[]", '""', "[{}]"],
    r".*": ["null", '""', "0", "true", "{}", "[]"],
}


def respelled(text, rng):
    pattern = rng.choice(list(_RESPELLINGS))
    token = rng.choice([token for token in _TOKEN.finditer(text) if re.fullmatch(pattern, token[0])])
    way = rng.choice(_RESPELLINGS[pattern])
    new = way.replace("@", token[0]) if isinstance(way, str) else token[0].replace(*way)
    return (text[: token.start()] + new + text[token.end() :]).encode()


def test_a_respelled_or_damaged_log_gets_one_exit_code(both):
    text, rng = log_text(short_log()), Random(0)
    files = [respelled(text, rng) for _ in range(250)] + [arbitrary.damaged(text.encode(), rng) for _ in range(150)]
    codes = both(files)
    assert [(number, pair) for number, pair in enumerate(codes) if pair[0] != pair[1]] == []
    assert min(Counter(codes)[code, code] for code in (0, 1, 2)) > 30


def test_what_verify_faults_in_a_resealed_log_an_audit_faults_too(both):
    """Only an audit knows the rules, so it may find more."""
    rng, files = Random(0), []
    while len(files) < 200:
        entries, at = copied(short_log()), rng.randrange(len(short_log()))
        entries[at] = arbitrary.mutated(entries[at], rng)
        entries[at].DiscardUnknownFields()
        try:
            files.append(log_text(resealed(entries[: rng.choice((at + 1, None))], KEY)).encode())
        except (ValueError, json_format.SerializeToJsonError):
            continue
    codes = both(files)
    assert [(number, pair) for number, pair in enumerate(codes) if pair[0] in (0, 3) and pair[0] != pair[1]] == []
    assert {(0, 0), (1, 1), (3, 3)} <= set(codes)
