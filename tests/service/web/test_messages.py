"""Answers are compressed with a window that fits them."""

import gzip
from random import Random

from match_service.web.messages import Gzip


def test_an_answer_of_any_size_is_one_gzip_member():
    words = [Random(seed).randbytes(20) for seed in range(400)]
    text = b"".join(Random(0).choices(words, k=15_000))
    for size in (0, 1, 511, 512, 5000, 32_768, len(text)):
        assert gzip.decompress(Gzip().compress(text[:size])) == text[:size]
    assert len(Gzip().compress(text)) < len(text) / 3
