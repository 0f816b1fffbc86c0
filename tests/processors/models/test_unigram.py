import random

import wordfreq
from tokenizers import Tokenizer

from processors.models.catalog import model_file
from processors.models.unigram import Unigram
from processors.text.embedding import MODEL
from schemas.settings.extraction import ExtractionSettings


def test_texts_are_split_as_the_models_own_tokenizer_splits_them():
    listing = model_file(MODEL.vocabulary, ExtractionSettings(), MODEL.repository, MODEL.revision)
    ours, theirs, chance = Unigram(listing), Tokenizer.from_file(str(listing)), random.Random(0)
    theirs = theirs.compile()
    texts = ["", "  a\u00a0b\tc ", "😀𓀀𓀀 x", "e\u0301 ﬁ ½", "a\x1cb\x85c\u200bd", "Don't: 3.5%!"]
    for language in "en", "de", "ru", "ar", "ja":
        words = wordfreq.top_n_list(language, 2000, "small")
        texts += [gap.join(chance.sample(words, 15)) for gap in (" ", " ", "", "-")]
    for text in texts:
        assert ours.pieces(text) == list(theirs.encode(text, add_special_tokens=False).ids), text
    assert ours.ids["</s>"] not in ours.pieces("a </s> b")
