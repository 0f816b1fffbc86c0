from types import SimpleNamespace

from streams.cli import console


def test_results_that_come_in_a_burst_give_the_mean_rate(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(console, "time", clock)
    with console.progress_bar("Analysing") as progress:
        progress(1, 40)
        clock.monotonic = lambda: 20
        progress(10, 40)
    assert capsys.readouterr().err == "Analysing 10/40, 0.5 files/s, 60 s left\n"
