"""A sentence for each item, from its concepts, people and place."""

import re
from collections.abc import Callable, Mapping, Sequence

from processors.concepts.titles import telling
from processors.concepts.vocabulary import Category, Concept, vocabulary
from processors.english import capitalised, listed
from schemas.documents import DocumentFacts
from schemas.video import VideoFacts

MAX_DETAILS = 3
MAX_NAMES = 5
_SURE = 0.5
_DOERS = re.compile(r"^(people|someone|a person|tourists|children) (?=\w+ing\b)")
# Kinds of picture that are of something. The others, such as a receipt, are what is shown.
_VIEWS = {
    "portrait": "a portrait",
    "selfie": "a selfie",
    "group photo": "a group photo",
    "close-up": "a close-up",
    "aerial view": "an aerial view",
    "panorama": "a panorama",
    "night shot": "a night shot",
    "black and white": "a black and white photo",
    "old photo": "an old photo",
    "collage": "a collage",
    "drawing": "a drawing",
    "painting": "a painting",
}
_SURROUNDINGS = (Category.OCCASION, Category.PLACE, Category.NATURE)
# Places that things happen in. The others, such as a tower, are looked at.
_SETTINGS = {
    "on": "beach|pier|street|road|motorway|farm|balcony|sports field|campus",
    "in": ".* room|.* hall|.*park|alley|old town|village|town square|garden|back yard|classroom|"
    "office|workshop|courtyard|kitchen|bedroom|bathroom|garage|corridor|greenhouse|library",
    "at": ".*market|.*resort|.* station|restaurant|cafe|bar|nightclub|swimming pool|playground|zoo|"
    "aquarium|museum|art gallery|theatre|stadium|airport|campsite|harbour|marina",
}


def photo_caption(
    concepts: Mapping[str, float], people: Sequence[str | None], town: str | None
) -> str:
    """Such as "Ada and Bob dancing at a wedding in Arezzo: a cake." None is an unnamed face."""
    sure = {name: score for name, score in concepts.items() if score >= _SURE}
    names = telling([sure or dict(list(concepts.items())[:1])], MAX_DETAILS + 1)
    seen = [vocabulary()[name] for name in names if name in vocabulary()]
    view = _take(seen, lambda concept: concept.name in _VIEWS)
    activity = _take(seen, lambda concept: _DOERS.match(_phrase(concept)))
    if who := _who(people):
        seen = [concept for concept in seen if concept.category != Category.PEOPLE]
    if activity:
        who = f"{who} {_DOERS.sub('', _phrase(activity))}" if who else _phrase(activity)
        seen = [concept for concept in seen if concept.name not in _phrase(activity).split()]
    has_subject = any(each.category not in _SURROUNDINGS for each in seen) and len(seen) > 1
    setting = _take(seen, _preposition) if who or has_subject else None

    details = listed([_phrase(concept) for concept in seen[:MAX_DETAILS]])
    subject = " of ".join(filter(None, (view and _VIEWS[view.name], who or details))) or "a photo"
    # A name keeps its own spelling.
    head = subject if any(people) and not view else capitalised(subject)
    head += f" {_preposition(setting)} {_phrase(setting)}" if setting else ""
    head += f" in {town}" if town else ""
    return f"{head}: {details}." if who and details else f"{head}."


def clip_caption(facts: VideoFacts, people: Sequence[str | None], town: str | None) -> str:
    """One person has many tracks, so the unnamed cannot be counted."""
    if facts.kind == "audio":
        return f"A sound recording{f' made in {town}' if town else ''}."
    shown = photo_caption(facts.concepts, list(filter(None, people)), town)
    if shown.startswith(("A photo.", "A photo in ")):
        return shown.replace("photo", "video", 1)
    return f"A video of {shown if any(people) else shown[:1].lower() + shown[1:]}"


def document_caption(facts: DocumentFacts) -> str:
    title = f", “{facts.title}”," if facts.title else ""
    author = f" by {facts.author}" if facts.author else ""
    terms = listed([term.word for term in facts.key_terms[:MAX_DETAILS]])
    return f"A document{title}{author}{f' about {terms}' if terms else ''}".rstrip(",") + "."


def _who(people: Sequence[str | None]) -> str:
    names = list(dict.fromkeys(filter(None, people)))
    others = len(names[MAX_NAMES:]) + list(people).count(None)
    rest = [f"{others} others" if others > 1 else "one other"] if names and others else []
    return listed(names[:MAX_NAMES] + rest)


def _take(seen: list[Concept], fits: Callable[[Concept], object]) -> Concept | None:
    if found := next(filter(fits, seen), None):
        seen.remove(found)
    return found


def _preposition(concept: Concept) -> str | None:
    if concept.category == Category.OCCASION:
        return "at"
    return next((word for word, of in _SETTINGS.items() if re.fullmatch(of, concept.name)), None)


def _phrase(concept: Concept) -> str:
    return concept.description.removeprefix("a photo of ").removeprefix("a group of ")
