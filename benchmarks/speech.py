"""Word error, invented words and cost of speech recognition, on sets with a `transcript`."""

import argparse
import re
import resource
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.harness import truth_of
from processors.search.words import plain, words
from processors.speech.catalog import prepare_speech
from processors.speech.transcription import Transcriber
from processors.speech.whisper import Whisper
from processors.video.listening import Sound
from processors.video.reading import open_clip
from schemas.settings.combined import Settings

DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def as_written(text):
    return re.sub(r"[^\w\s]", "", text.lower()).split()


def as_spoken(text):
    """`X4` is said as `x four`."""
    spelled = dict(zip("0123456789", DIGITS, strict=True))
    return [spelled.get(word, plain(word)) for word in words(text)]


def edits(truth, heard):
    row = list(range(len(heard) + 1))
    for count, word in enumerate(truth, 1):
        before, row = row, [count]
        for place, other in enumerate(heard):
            row.append(min(before[place] + (word != other), before[place + 1] + 1, row[-1] + 1))
    return row[-1]


def transcribe(path, whisper):
    transcriber = Transcriber(whisper)
    with open_clip(path) as clip:
        for part in clip.read():
            if isinstance(part, Sound):
                transcriber.add(part.time, part.samples)
        return transcriber.finish(), clip.facts().duration


def report(folder, whisper, verbose):
    lines = truth_of(folder)
    start = time.process_time()
    results = [transcribe(folder / line["file"], whisper) for line in lines]
    seconds = sum(duration for _, duration in results)
    speed = seconds / (time.process_time() - start)
    pairs = [(line["transcript"], r.text) for line, (r, _) in zip(lines, results, strict=True)]
    print(f"{whisper.name} on {folder.name}: {len(lines)} files, {seconds:.0f} s, {speed:.1f}x")
    for split in as_spoken, as_written:
        wrong = sum(edits(split(truth), split(heard)) for truth, heard in pairs)
        total = sum(len(split(truth)) for truth, _ in pairs)
        share = f"word error {wrong / total:.3f}" if total else "invented"
        print(f"  {split.__name__}: {share} ({wrong} for {total} words)")
    print("  languages:", *(transcript.language or "-" for transcript, _ in results), flush=True)
    for truth, heard in pairs if verbose else []:
        if as_spoken(truth) != as_spoken(heard):
            print(f"  said:  {truth}\n  heard: {heard}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds the sets")
    parser.add_argument("--sets", nargs="+", default=["video_speech"])
    parser.add_argument("--models", nargs="+", default=[Settings().speech_model])
    parser.add_argument("--verbose", action="store_true", help="show what was misheard")
    options = parser.parse_args()
    threadpool_limits(1)
    for size in options.models:
        whisper = Whisper(prepare_speech(Settings(speech_model=size), print))
        for name in options.sets:
            report(options.data / name, whisper, options.verbose)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
