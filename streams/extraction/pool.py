"""Processes that each analyse one file at a time, so a crash or a hang costs only that file."""

import os
import pickle
import selectors
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import LifoQueue
from typing import Any, overload

from processors.faces.catalog import FaceModels
from schemas.errors import FailureCode, ItemError, KeepwellError
from schemas.records import Features
from schemas.settings.combined import Settings
from schemas.settings.service import usable_cores
from streams.extraction.requests import (
    BatchRequest,
    Embed,
    FileRequest,
    MontageRequest,
    PreviewRequest,
    Question,
    Request,
    Workbench,
)
from streams.metrics import STAGE_SECONDS
from streams.sources.spooling import StoppedError

BROKEN = (EOFError, OSError, pickle.UnpicklingError)
START_TIMEOUT_S = 300
CHILD_COMMAND = [sys.executable, "-P", "-m", "streams.extraction.child"]
# glibc would give each photo's buffers back to the system, and fault them in again for the next.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**26)}


class Pool:
    """`extract` blocks, and may be called from many threads. Processes start when first needed."""

    def __init__(
        self,
        settings: Settings,
        graph: Path | None,
        faces: FaceModels | None,
        gpu: Embed | None = None,
        stage: str = "extract",
    ) -> None:
        threads = max(1, usable_cores() // settings.processes)
        self._bench = Workbench(settings, graph, faces, threads, has_gpu=gpu is not None)
        self._stage = stage
        self._children = [_Child(gpu) for _ in range(settings.processes)]
        self._idle: LifoQueue[_Child] = LifoQueue()
        for child in self._children:
            self._idle.put(child)
        self._closed = False

    @overload
    def extract(self, request: Request) -> Features: ...

    @overload
    def extract(self, request: PreviewRequest) -> bytes: ...

    @overload
    def extract(self, request: MontageRequest) -> dict[str, str]: ...

    @overload
    def extract(self, request: BatchRequest) -> list[bytes | None]: ...

    def extract(self, request: Request | MontageRequest | PreviewRequest | BatchRequest) -> Any:
        timeout, setting = request.timeout(self._bench.settings)
        child = self._idle.get()
        try:
            # Something else may have killed the process, so a file is blamed only the second time.
            for _ in range(2):
                self._wake(child)
                with suppress(*BROKEN), STAGE_SECONDS.labels(self._stage).time():
                    reply = child.ask(request, timeout)
                    if isinstance(reply, ItemError):
                        raise reply
                    return reply
                self._refuse_if_closed()
                if child.timed_out:
                    reason = f"Its analysis took over {timeout:g} s, the {setting}."
                    raise ItemError(FailureCode.TIMED_OUT, reason)
            raise ItemError(FailureCode.CRASHED, "It crashed the decoder twice.")
        finally:
            self._idle.put(child)

    def warm_up(self) -> None:
        """Call before the first `extract`."""
        for child in self._children:
            self._wake(child)

    def close(self) -> None:
        self._closed = True
        for child in self._children:
            child.kill()

    def _wake(self, child: "_Child") -> None:
        self._refuse_if_closed()
        if not child.alive:
            child.start()
            try:
                child.ask(self._bench, START_TIMEOUT_S)
            except BROKEN:
                self._refuse_if_closed()
                raise KeepwellError("An analysis process failed to start; see above.") from None

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise StoppedError("The analysis was stopped.")


class _Child:
    def __init__(self, gpu: Embed | None) -> None:
        self._gpu = gpu
        self._process: subprocess.Popen[bytes] | None = None
        self._files: socket.socket | None = None
        self.timed_out = False

    @property
    def alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        self.timed_out = False
        self.kill()
        self._files, theirs = socket.socketpair()
        # A session of its own keeps the terminal's Ctrl-C from reaching it.
        with theirs:
            self._process = subprocess.Popen(
                [*CHILD_COMMAND, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
                env=KEEP_FREED_MEMORY | os.environ,
            )

    def ask(self, request: object, timeout: float) -> Any:
        """Time spent waiting for the GPU is not the file's fault, so it does not count."""
        while True:
            reply = self._exchange(request, timeout)
            if not isinstance(reply, Question):
                return reply
            assert self._gpu
            timeout -= reply.spent
            request = self._gpu(reply.pixels)

    def _exchange(self, request: object, timeout: float) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        try:
            if isinstance(request, FileRequest):
                assert self._files
                socket.send_fds(self._files, [b"."], request.descriptors)
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            # Unlike a timer, this finds the reply even if we were suspended past the timeout.
            with selectors.PollSelector() as selector:
                selector.register(self._process.stdout, selectors.EVENT_READ)
                self.timed_out = not selector.select(timeout)
            if self.timed_out:
                raise TimeoutError
            return pickle.load(self._process.stdout)
        except BROKEN:
            self.kill()
            raise

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        if self._files:
            self._files.close()
