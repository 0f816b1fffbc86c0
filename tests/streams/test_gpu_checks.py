import sys

import pytest

from processors.models import cuda
from schemas.settings.combined import Settings
from streams.gpu_checks import check_gpu

CPU, GPU = ["onnxruntime", "faiss_cpu"], ["onnxruntime_gpu", "faiss_gpu"]


@pytest.mark.parametrize(
    ("wheels", "problem", "verdicts", "words"),
    [
        (CPU, "No driver.", ["ok"], "Not used"),
        (CPU, None, ["warning"], "There is one"),
        (GPU, "No driver.", ["warning"], "all runs on the CPU. No driver."),
        ([*GPU, "onnxruntime"], None, ["failed"], "onnxruntime and onnxruntime-gpu are both"),
        (CPU + GPU, "No driver.", ["failed", "failed"], "faiss-cpu and faiss-gpu are both"),
    ],
)
def test_the_wheels_are_judged(wheels, problem, verdicts, words, tmp_path, monkeypatch):
    for wheel in wheels:
        (tmp_path / f"{wheel}-1.0.dist-info").mkdir()
    settings = Settings()
    monkeypatch.setattr(cuda, "gpu_problem", lambda: problem)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "path", [str(tmp_path)])
        remarks = list(check_gpu(settings, pytest.fail))

    assert [verdict for verdict, _ in remarks] == verdicts
    assert words in remarks[-1][1]
