"""People, from real faces to the result of `condense`."""

import shutil

import pytest
from PIL import Image, ImageOps

from benchmarks.harness import truth_of
from benchmarks.people import faces_by_name, subjects
from processors.faces.catalog import SFACE_FILE
from processors.grouping.partitions import group_by
from tests.support.faces import astronaut, fill_models_folder, tiny_sface


@pytest.fixture
def models(keepwell, tmp_path):
    folder = fill_models_folder(tmp_path / "models")
    keepwell.settings |= {"models": folder, "processes": 1}
    return folder


@pytest.fixture
def portraits(tmp_path):
    (folder := tmp_path / "portraits").mkdir()
    astronaut().save(folder / "plain.jpg")
    ImageOps.mirror(astronaut()).save(folder / "mirrored.jpg")
    exif = Image.Exif()
    exif[0x0112] = 6
    astronaut().resize((2048, 2048)).rotate(90).save(folder / "on-its-side.jpg", exif=exif)
    return folder


def test_old_photos_catch_up_with_the_face_models(keepwell, models, portraits):
    assert "face" not in keepwell("condense", portraits, "--no-faces").stderr.partition("Report")[0]
    result = keepwell.json("show", "portraits")
    assert result["people"] == []
    assert [lack["analysis"] for lack in result["unavailable"]] == ["people"]

    result = keepwell.json("condense", portraits)
    assert result["unavailable"] == []
    assert [(person["name"], len(person["faces"])) for person in result["people"]] == [(None, 3)]
    faces = faces_by_name(result)
    [(plain, _)], [(large, _)] = faces["plain.jpg"], faces["on-its-side.jpg"]
    assert large == pytest.approx([4 * number for number in plain], abs=40)
    assert keepwell.json("condense", portraits)["version"] == result["version"]

    (models / SFACE_FILE.name).write_bytes(tiny_sface())
    astronaut().save(portraits / "late.png")
    [person] = keepwell.json("condense", portraits)["people"]
    assert len(person["faces"]) == 4


@pytest.mark.usefixtures("models")
def test_without_people_faces_only_count_toward_quality(keepwell, portraits):
    result = keepwell.json("condense", portraits, "--no-people")
    assert result["people"] == []
    assert all(item["qualities"]["faces"] > 0 for item in result["items"])


@pytest.mark.usefixtures("models")
def test_three_people_are_told_apart(keepwell, shared_data, tmp_path):
    rows = group_by(truth_of(shared_data / "lfw"), lambda row: row["person"])
    chosen = [photos[:2] for _, photos in sorted(rows.items()) if len(photos) >= 3][:3]
    (folder := tmp_path / "news").mkdir()
    for place, photos in enumerate(chosen):
        for number, row in enumerate(photos):
            shutil.copy(shared_data / "lfw" / row["file"], folder / f"{place}-{number}.jpg")
    found = sorted(map(sorted, subjects(keepwell.json("condense", folder))))
    assert found == [[f"{place}-{number}.jpg" for number in range(2)] for place in range(3)]
