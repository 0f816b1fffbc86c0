import io

from PIL import Image

from processors.matching.local_features import describe
from processors.photos.thumbnail import make_thumbnail
from streams.condensator.linking import COPIES_IN_A_CROWD
from tests.support.condensing import members, new_bench
from tests.support.records import deleted, features, photo
from tests.support.workload import picture


def drawing(name, content, embedded_as):
    image, base = Image.open(io.BytesIO(content)), features(embedded_as, subject="art")
    facts = base.facts.model_copy(update={"width": image.width, "height": image.height})
    seen = {"facts": facts, "local": describe(image), "thumbnail": make_thumbnail(image)}
    return photo(name).model_copy(update={"features": base.model_copy(update=seen)})


def test_a_resized_copy_is_found_behind_nearer_look_alikes():
    original, small = (
        drawing("original", picture(0), "far"),
        drawing("small", picture(0, 240), "near"),
    )
    crowd = [drawing(f"other{seed}", picture(seed), "near") for seed in range(1, 14)]
    with new_bench(neighbours=2) as bench:
        bench.apply(original, *crowd, small)
        assert members(bench.result().copies) == [["original", "small"]]

        bench.apply(deleted("original", sent=99))
        collection = bench.store.ensure("c")
        assert collection.layouts.earlier_twins(collection.pictures.number(small.sha256)) == []


def test_a_crowd_of_copies_is_one_group_with_few_links_whichever_are_deleted():
    first = drawing("copy0", picture(0), "same")
    others = [
        photo(f"copy{n}").model_copy(update={"features": first.features}) for n in range(1, 30)
    ]
    with new_bench(neighbours=2) as bench:
        bench.apply(first, *others)
        assert [group.count for group in bench.result().copies] == [30]
        assert len(bench.store.ensure("c").links.touching([others[-1].sha256])) == COPIES_IN_A_CROWD

        bench.apply(*(deleted(f"copy{n}", sent=1) for n in range(COPIES_IN_A_CROWD)))
        assert [group.count for group in bench.result().copies] == [30 - COPIES_IN_A_CROWD]
        bench.apply(deleted("copy20", sent=1), deleted("copy21", sent=1))
        assert [group.count for group in bench.result().copies] == [28 - COPIES_IN_A_CROWD]
