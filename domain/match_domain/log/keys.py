"""Ed25519 keys."""

import hmac
from hashlib import sha256

from nacl import bindings
from nacl.exceptions import CryptoError


class SigningKey:
    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self.public, self._pair = bindings.crypto_sign_seed_keypair(secret)

    def sign(self, message: bytes) -> bytes:
        return bindings.crypto_sign(message, self._pair)[: bindings.crypto_sign_BYTES]

    def derive(self, purpose: bytes) -> bytes:
        """A secret that only this key's holder can make again."""
        return hmac.digest(self.secret, b"matchctl/1/derive\0" + purpose, "sha256")


def is_signed(public_key: bytes, message: bytes, signature: bytes) -> bool:
    """Whether a signature holds, by the rules in docs/log-format.md, which are libsodium's.

    OpenSSL would take a key that anyone can sign for.
    """
    if len(public_key) != bindings.crypto_sign_PUBLICKEYBYTES or len(signature) != bindings.crypto_sign_BYTES:
        return False
    try:
        bindings.crypto_sign_open(signature + message, public_key)
    except CryptoError:
        return False
    return True


def fingerprint(public_key: bytes) -> str:
    return sha256(b"matchctl/1/fingerprint\0" + public_key).hexdigest()[:32]
