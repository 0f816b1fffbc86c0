"""Pictures as the extractor describes them, and the links between them."""

from functools import cache
from itertools import combinations

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks.edits import as_jpeg
from processors.extractor import Extractor
from processors.matching.glance import Glance, first_look
from processors.matching.verification import Picture, compare
from schemas.settings.extraction import ExtractionSettings
from schemas.settings.matching import MatchingSettings

SETTINGS = MatchingSettings()


@cache
def features(data):
    return _extractor().extract(data)


@cache
def _extractor():
    return Extractor(ExtractionSettings(), None, 1)


def picture(image):
    """From a file's bytes, or from an image saved at quality 90."""
    return Picture(features(image if isinstance(image, bytes) else as_jpeg(image, 90)))


def link(first, second, similarity=0.95):
    pair = picture(first), picture(second)
    glances = (Glance(each.local.descriptors, each.local.sketch) for each in pair)
    return compare(*pair, similarity, first_look(*glances, similarity), SETTINGS)


def kind(first, second, similarity=0.95):
    found = link(first, second, similarity)
    return found and found.kind


def all_links(files):
    links = {(a, b): link(files[a], files[b]) for a, b in combinations(sorted(files), 2)}
    return {pair: found for pair, found in links.items() if found}


def written_on(image, text, place=(0.5, 0.85), size=30, colour="white"):
    result = image.copy()
    position = place[0] * image.width, place[1] * image.height
    font = ImageFont.load_default(size)
    ImageDraw.Draw(result).text(position, text, colour, font, anchor="mm", stroke_width=1)
    return result


def sunset(sun=(300, 300), sky=(40, 60, 140)):
    y, x = np.mgrid[:400, :600]
    glow = 70 * np.exp(-((x - sun[0]) ** 2 + (y - sun[1]) ** 2) / 70**2)
    tones = np.linspace(sky, (240, 140, 60), 400)[:, None] + glow[..., None]
    return Image.fromarray(tones.clip(0, 255).astype(np.uint8))
