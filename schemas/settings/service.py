"""Where Keepwell keeps things, and how much of the machine it uses."""

import os
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field

from schemas.base import Model


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class HomeSettings(Model):
    home: Path = Field(default_factory=lambda: user_data_path("keepwell"))
    """The folder of stored collections and reports. Default: your user data folder."""

    def make_home(self) -> None:
        """It holds faces and names, so only its owner may enter it."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)


class PoolSettings(Model):
    processes: int = Field(default_factory=usable_cores, ge=1)
    """How many items to analyse at once. Default: one a core."""
    item_timeout: float = Field(120, gt=0)
    """Seconds that one item's analysis may take."""
    max_file_bytes: int = Field(512 * 1024**2, gt=0)
    """Larger pictures and documents are refused unread."""
    clip_timeout: float = Field(12 * 3600, gt=0)
    """Seconds that fetching a video or sound file may take, and as many for its analysis."""
    max_clip_bytes: int = Field(256 * 1024**3, gt=0)
    """Larger video and sound files are refused unread."""
    checksum_cache: int = Field(2000, ge=1)
    """How many analyses to remember, so that exact copies need none. About 50 KB each."""
