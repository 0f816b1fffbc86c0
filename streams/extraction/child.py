"""The process that decodes. It is given bytes or an open file, and opens no original or URL."""

import faulthandler
import gc
import os
import pickle
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from schemas.errors import FailureCode, ItemError
from schemas.records import Features
from streams.extraction.requests import MAX_FILES, FileRequest, Question, Request, Workbench

ORPHAN_GRACE_S = 10


def serve() -> None:
    # The parent drains on SIGTERM and needs us until it is done; we end when it closes the pipe.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    requests = sys.stdin.buffer
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    files = socket.socket(fileno=int(sys.argv[1]))

    heard_at = 0.0

    def exchange(message: object) -> Any:
        nonlocal heard_at
        pickle.dump(message, replies)
        replies.flush()
        heard, heard_at = pickle.load(requests), time.monotonic()
        return heard

    bench: Workbench = pickle.load(requests)
    if bench.has_gpu:
        bench.ask_gpu = lambda pixels: exchange(Question(pixels, time.monotonic() - heard_at))
    # Now, so that a model that cannot load fails the run and not each of its items.
    assert bench.extractor
    # What is loaded by now stays, so searching it for cycles is wasted.
    gc.freeze()
    reply: Features | ItemError | None = None
    while True:
        request: Request = exchange(reply)
        # Ends a hung decoder even if the parent, which normally does that, was killed.
        timeout, _ = request.timeout(bench.settings)
        faulthandler.dump_traceback_later(timeout + ORPHAN_GRACE_S, exit=True)
        if isinstance(request, FileRequest):
            _, request.descriptors, _, _ = socket.recv_fds(files, 1, MAX_FILES)
        reply = _run(request, bench)
        faulthandler.cancel_dump_traceback_later()


def _run(request: Request, bench: Workbench) -> Features | ItemError:
    try:
        return request.run(bench)
    except ItemError as error:
        return error
    except Exception as error:
        return ItemError(FailureCode.CRASHED, f"The analysis failed: {error!r}.")


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        serve()
    os._exit(0)
