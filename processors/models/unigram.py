"""SentencePiece's unigram splitting, from a `tokenizer.json`.

The libraries first build a trie of all 250,000 pieces, which takes longer than a whole search.
"""

from functools import lru_cache
from math import inf
from pathlib import Path

import orjson
from sentencepiece import SentencePieceNormalizer

WORD_START = "▁"
LONGEST_PIECE = 16
# Far less likely than any piece.
_UNKNOWN_SCORE = -100.0
_REMEMBERED_WORDS = 1 << 14


class Unigram:
    def __init__(self, listing: Path) -> None:
        model = orjson.loads(listing.read_bytes())["model"]
        self.ids: dict[str, int] = {piece: n for n, (piece, _) in enumerate(model["vocab"])}
        self._scores: list[float] = [score for _, score in model["vocab"]]
        self._unknown: int = model["unk_id"]
        self._normaliser = SentencePieceNormalizer(rule_name="nmt_nfkc")
        self._split = lru_cache(_REMEMBERED_WORDS)(self._likeliest)

    def pieces(self, text: str) -> list[int]:
        words = self._normaliser.normalize(text).replace(WORD_START, " ").split()
        return [piece for word in words for piece in self._split(WORD_START + word)]

    def _likeliest(self, word: str) -> list[int]:
        # For each length of the word's start: its best score, and the last piece's start and id.
        best = [(0.0, 0, 0)] + [(-inf, 0, 0)] * len(word)
        for start in range(len(word)):
            for end in range(start + 1, min(start + LONGEST_PIECE, len(word)) + 1):
                # The markers come first in the list, and no text may pass for one.
                piece = max(self.ids.get(word[start:end], 0), self._unknown)
                if piece != self._unknown or end == start + 1:
                    own = _UNKNOWN_SCORE if piece == self._unknown else self._scores[piece]
                    if best[start][0] + own > best[end][0]:
                        best[end] = best[start][0] + own, start, piece
        pieces, end = list[int](), len(word)
        while end:
            _, end, piece = best[end]
            if piece != self._unknown or pieces[-1:] != [piece]:
                pieces.append(piece)
        return pieces[::-1]
