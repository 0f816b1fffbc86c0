import hashlib
import os

import pytest

from schemas.errors import FailureCode, ItemError
from schemas.settings.combined import Settings
from streams.sources.reading import Reader
from tests.streams.sources.samples import failure, picture, write, write_zip

PHOTO = picture()


@pytest.fixture
def root(tmp_path):
    write(tmp_path, {"photos/a b.jpg": PHOTO, "photos-private/b.jpg": PHOTO})
    write_zip(tmp_path / "photos-private" / "c.zip", {"c.jpg": PHOTO})
    root = tmp_path / "photos"
    (root / "near.jpg").symlink_to("a b.jpg")
    (root / "far").symlink_to("../photos-private")
    (root / "loop").symlink_to("loop")
    os.mkfifo(root / "pipe")
    return root


@pytest.mark.parametrize("form", ["{}/a b.jpg", "file://{}/a%20b.jpg", "{}/near.jpg"])
def test_reads_under_an_allowed_root(root, form):
    content = Reader(Settings(allow_root=[root])).read_picture(form.format(root), "c")
    assert (content.data, content.sha256) == (PHOTO, hashlib.sha256(PHOTO).hexdigest())


def test_of_home_only_the_demo_needs_no_allowed_root(tmp_path):
    write(tmp_path, {"demo/a.jpg": PHOTO, "b.jpg": PHOTO})
    reader = Reader(Settings(home=tmp_path))
    assert reader.read_picture(f"{tmp_path}/demo/a.jpg", "demo").data == PHOTO
    with pytest.raises(ItemError, match="--allow-root"):
        reader.read_picture(f"{tmp_path}/demo/../b.jpg", "demo")


@pytest.mark.parametrize(
    ("form", "code"),
    [
        ("{}-private/b.jpg", FailureCode.NOT_ALLOWED),
        ("{}-private/absent.jpg", FailureCode.NOT_ALLOWED),
        ("{}/../photos-private/b.jpg", FailureCode.NOT_ALLOWED),
        ("file://{}/%2e%2e/photos-private/b.jpg", FailureCode.NOT_ALLOWED),
        ("{}/far/b.jpg", FailureCode.NOT_ALLOWED),
        ("zip:file://{}/far/c.zip!/c.jpg", FailureCode.NOT_ALLOWED),
        ("a b.jpg", FailureCode.NOT_ALLOWED),
        ("{}/absent.jpg", FailureCode.NOT_FOUND),
        ("{}/loop", FailureCode.NOT_FOUND),
        pytest.param("{}/" + "a" * 300, FailureCode.NOT_FOUND, id="long name"),
        ("{}/pipe", FailureCode.UNSUPPORTED),
        ("{}", FailureCode.UNSUPPORTED),
        ("{}/a b.jpg#md5=" + "0" * 32, FailureCode.CHECKSUM_MISMATCH),
    ],
)
def test_failures(root, form, code):
    assert failure(Reader(Settings(allow_root=[root])), form.format(root)).code == code


def test_by_default_no_file_may_be_read(root):
    assert "--allow-root" in failure(Reader(Settings()), f"{root}/a b.jpg").reason


def test_huge_files_are_refused_unread(root):
    write(root, {"huge.jpg": PHOTO})
    os.truncate(root / "huge.jpg", 2**40)
    reader = Reader(Settings(allow_root=[root]))
    assert "max_file_bytes" in failure(reader, f"{root}/huge.jpg").reason
