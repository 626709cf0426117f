"""Ed25519 signatures on which libraries differ, each with what docs/log-format.md says of it."""

from hashlib import sha512

from nacl.bindings import crypto_core_ed25519_add, crypto_scalarmult_ed25519_base_noclamp

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
Y8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826


def little(number):
    return number.to_bytes(32, "little")


def times_base(number):
    return crypto_scalarmult_ed25519_base_noclamp(little(number))


def challenge(r, key, message):
    return int.from_bytes(sha512(r + key + message).digest(), "little") % L


# Every spelling of the points of small order.
WEAK_KEYS = [little(y + sign) for y in (1, 0, P - 1, Y8, P - Y8, P, P + 1) for sign in (0, 2**255)]


def signed(key, secret, message, *, k_divides=True, spoil=lambda r: r):
    """Where 8 divides k, a key's part of small order drops out of the equation."""
    nonce = 0
    while True:
        nonce += 1
        r = spoil(times_base(nonce))
        k = challenge(r, key, message)
        if (k % 8 == 0) == k_divides:
            return r + little((nonce + k * secret) % L)


class WeakKey:
    """Signs with no secret."""

    def __init__(self, public):
        self.public = public

    def sign(self, message):
        return signed(self.public, 0, message)


def cases(message):
    """Name, key, signature and whether it is valid."""
    secret = 2**200 + 7
    key = times_base(secret)
    good, mixed = signed(key, secret, message), crypto_core_ed25519_add(key, little(Y8))
    return [
        ("ordinary", key, good, True),
        *((f"weak key {weak.hex()}", weak, WeakKey(weak).sign(message), False) for weak in WEAK_KEYS),
        ("S plus L", key, good[:32] + little(int.from_bytes(good[32:], "little") + L), False),
        ("R of small order", key, little(1) + little(challenge(little(1), key, message) * secret % L), False),
        (
            "R that needs the cofactor",
            key,
            signed(key, secret, message, spoil=lambda r: crypto_core_ed25519_add(r, little(Y8))),
            False,
        ),
        ("key of mixed order", mixed, signed(mixed, secret, message), True),
        ("key that needs the cofactor", mixed, signed(mixed, secret, message, k_divides=False), False),
        ("key off the curve", little(2), good, False),
        ("short key", key[:31], good, False),
        ("short signature", key, good[:63], False),
        ("long signature", key, good + b"\0", False),
    ]
