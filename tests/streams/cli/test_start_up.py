import subprocess
import sys


def test_reading_a_store_and_searching_by_words_load_no_picture_libraries():
    program = (
        "import sys, streams.service.local; print(*sys.modules);"
        "import streams.search.engine; print(*sys.modules)"
    )
    reading, searching = subprocess.check_output([sys.executable, "-c", program]).splitlines()
    assert {b"cv2", b"onnxruntime", b"faiss", b"PIL", b"scipy"}.isdisjoint(reading.split())
    assert {b"cv2", b"faiss", b"sklearn", b"huggingface_hub"}.isdisjoint(searching.split())
