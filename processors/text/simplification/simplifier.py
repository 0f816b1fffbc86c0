"""Applying the rules to a text, and repairing the capitals and articles around each edit."""

from collections.abc import Callable, Iterator, Sequence

from processors.english import capitalised
from processors.text.language import UNDETERMINED
from processors.text.sentences import split_sentences
from processors.text.simplification import clauses, modifiers, openings, phrases
from processors.text.simplification.lexicon import indefinite_article
from processors.text.simplification.patterns import Change, Sentence
from processors.text.simplification.quotations import quotations
from processors.text.simplification.words import Word, tag_words
from schemas.documents import Document
from schemas.simplification import Edit, Rule, Simplification

# Of two changes that touch, the earlier rule's is made.
RULES: dict[Rule, Callable[[Sentence], Iterator[Change]]] = {
    Rule.TRAILING_CLAUSE: clauses.trailing_clauses,
    Rule.OPENING_ADVERB: openings.opening_adverbs,
    Rule.EMPTY_OPENING: openings.empty_openings,
    Rule.VERB_AS_NOUN: phrases.verbs_as_nouns,
    Rule.ROUNDABOUT_PHRASE: phrases.roundabout_phrases,
    Rule.CATEGORY_WORD: modifiers.category_words,
    Rule.RELATIVE_CLAUSE: clauses.relative_clauses,
    Rule.FILLER: modifiers.fillers,
}


def simplify(name: str, document: Document) -> Simplification:
    text = document.text
    if (language := document.language) not in ("en", UNDETERMINED):
        notice = f"Only English is simplified, and this text seems to be in `{language}`."
        return Simplification(name=name, text=text, edits=[], notice=notice)
    edits = find_edits(text, document.quotations)
    return Simplification(name=name, text=apply_edits(text, edits), edits=edits)


def find_edits(text: str, quoted_passages: Sequence[str] = ()) -> list[Edit]:
    quoted = bytearray(len(text))
    for start, end in quotations(text, quoted_passages):
        quoted[start:end] = b"\1" * (end - start)
    return [
        edit
        for start, end in split_sentences(text, "en")
        for edit in _edit_sentence(text, Sentence(tag_words(text, start, end, quoted)))
    ]


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    parts: list[str] = []
    position = 0
    for edit in edits:
        parts += text[position : edit.start], edit.replacement
        position = edit.end
    return "".join(parts) + text[position:]


def _edit_sentence(text: str, sentence: Sentence) -> list[Edit]:
    edits: list[Edit] = []
    taken: set[int] = set()
    for rule, propose in RULES.items():
        for change in propose(sentence):
            if not (repaired := _repair(change, sentence.words)):
                continue
            span, replacement = repaired
            words = sentence.words[span.start : span.stop]
            if taken.intersection(span) or any(word.is_protected for word in words):
                continue
            # A rule has looked at the neighbours, so they must stay as they are.
            taken.update(range(span.start - 1, span.stop + 1))
            start, end = words[0].start, words[-1].end
            if not replacement and span.start:
                start = sentence.words[span.start - 1].end
            elif not replacement:
                end = sentence.words[span.stop].start
            edit = Edit(
                start=start, end=end, rule=rule, original=text[start:end], replacement=replacement
            )
            edits.append(edit)
    return sorted(edits, key=lambda edit: edit.start)


def _repair(change: Change, words: Sequence[Word]) -> Change | None:
    """Takes in a neighbour that has to change with it. None if that cannot be done surely."""
    span, replacement = change
    if span.start == 0 and words[0].text[0].isupper():
        if not replacement and words[span.stop].text.islower():
            span, replacement = range(span.stop + 1), words[span.stop].text
        return Change(span, capitalised(replacement))
    if span.start and (before := words[span.start - 1]).lower in ("a", "an"):
        article = indefinite_article((replacement or words[span.stop].text).split("-")[0])
        if article is None:
            return None
        if article != before.lower:
            article = article.capitalize() if before.text.istitle() else article
            return Change(range(span.start - 1, span.stop), f"{article} {replacement}".strip())
    return change
