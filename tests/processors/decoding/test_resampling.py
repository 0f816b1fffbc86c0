import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from processors.decoding.resampling import resample
from tests.processors.sample_files import sample

PHOTO = sample("astronaut")
sizes = st.tuples(st.integers(1, 120), st.integers(1, 120))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    sizes,
    st.tuples(st.floats(0.2, 1.1), st.floats(0.2, 1.1)),
    st.sampled_from(["L", "RGB", "RGBA", "CMYK"]),
    st.sampled_from([Image.Resampling.LANCZOS, Image.Resampling.BICUBIC]),
)
def test_it_agrees_with_pillow(old, scales, mode, kernel):
    image = PHOTO.crop((150, 60, 150 + old[0], 60 + old[1])).convert(mode)
    new = tuple(max(1, round(side * scale)) for side, scale in zip(old, scales, strict=True))
    ours, theirs = resample(image, new, kernel), image.resize(new, kernel, reducing_gap=2)
    assert (ours.mode, ours.size) == (mode, new)
    assert np.abs(np.asarray(ours, int) - np.asarray(theirs)).mean() < 1.5
