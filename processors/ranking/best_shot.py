"""The best of several exposures of one thing."""

from collections import Counter
from collections.abc import Mapping, Sequence

from processors.english import listed
from processors.grouping.members import Member
from processors.photos.score import combined_score
from schemas.features import Quality

# Smaller differences are noise, and naming them as the reason would mislead.
NOTICEABLE = 0.05
DAMAGE_FACTOR = 0.2
ENOUGH_PIXELS = 2_000_000

# Shake blurs too, so it is named whenever it shows this clearly.
_CLEAR_SHAKE = 0.75
_SHAKEN = "more motion blur"
_FAULTS = {
    "sharpness": "more blur",
    "exposure": "worse exposure",
    "contrast": "less contrast",
    "low_noise": "more noise",
    "low_compression": "heavier compression",
    "faces": "less clear faces",
}


def worth(member: Member) -> float:
    """From 0 to 1. A small picture looks sharp on its own scale but is worth less."""
    return member.quality * _resolution(member) * (DAMAGE_FACTOR if member.damaged else 1)


def best_first(shots: Sequence[Member]) -> list[Member]:
    return sorted(shots, key=lambda shot: (not shot.pinned, -worth(shot), shot.sha256, shot.id))


def choose_best(shots: Sequence[Member], qualities: Mapping[str, Quality]) -> tuple[Member, str]:
    """The best shot, and why: the main fault of each other one. `qualities` is by SHA-256."""
    best, *others = best_first(shots)
    if best.pinned:
        return best, "Pinned."
    if not others:
        return best, "The other shots are missing or excluded."
    if not best.damaged and all(other.damaged for other in others):
        return best, "The only shot that is not damaged."

    faults = Counter(_main_fault(other, best, qualities) for other in others)
    close = faults.pop(None, 0)
    if not faults:
        return best, f"The {len(shots)} shots are about equally good; this one is just ahead."
    if len(others) == 1:
        return best, f"The better of 2 shots: the other has {next(iter(faults))}."
    clauses = [f"{n} {'has' if n == 1 else 'have'} {fault}" for fault, n in faults.most_common()]
    if close:
        clauses.append(f"{close} {'is' if close == 1 else 'are'} nearly as good")
    return best, f"The best of {len(shots)} shots: {listed(clauses)}."


def _resolution(member: Member) -> float:
    if member.kind in ("document", "audio"):
        return 1
    return float(min(1.0, member.pixels / ENOUGH_PIXELS) ** 0.1)


def _main_fault(shot: Member, best: Member, qualities: Mapping[str, Quality]) -> str | None:
    """What would cost the best shot most, if it were as in this one. None if nothing much."""
    if shot.damaged and not best.damaged:
        return "a damaged file"
    if worth(shot) >= (1 - NOTICEABLE) * worth(best):
        return None
    own, bests = qualities[shot.sha256], qualities[best.sha256]
    whole = combined_score(bests) or 1
    kept = {
        fault: combined_score(bests.model_copy(update={name: getattr(own, name)})) / whole
        for name, fault in _FAULTS.items()
    }
    # A small picture is soft for being small.
    if shot.pixels < best.pixels / 2:
        kept["fewer pixels"] = (
            kept.pop(_FAULTS["sharpness"]) * _resolution(shot) / _resolution(best)
        )
    fault = min(kept, key=kept.__getitem__)
    if kept[fault] > 1 - NOTICEABLE:
        return "lower quality overall"
    if fault == _FAULTS["sharpness"] and own.low_motion_blur < _CLEAR_SHAKE * bests.low_motion_blur:
        return _SHAKEN
    return fault
