"""What Keepwell may read, and how patiently."""

import re
from pathlib import Path

from pydantic import Field, field_validator

from schemas.base import Model

_HOST = re.compile(
    r"(https?://)?([\w.-]+|\[[0-9a-fA-F:.]+\])(:(?P<port>\d{1,5}))?/?|s3://[\w.-]+(/.*)?"
)


class SourceSettings(Model):
    allow_root: list[Path] = []
    """A folder that published items may be read from. With none, only the demo's may be."""
    allow_host: list[str] = []
    """A `host` (ports 80 and 443), `host:port` or `s3://bucket/prefix` that may be read from."""
    s3_endpoint: str | None = Field(None, pattern="^https?://")
    """The URL of an S3 server other than Amazon's."""
    uploads: str | None = None
    """The folder or S3 URI that keeps uploads and inline content. Default: `uploads` in home."""
    source_timeout: float = Field(60, gt=0)
    """Seconds that one attempt to fetch an item may take."""
    source_retries: int = Field(4, ge=0)
    """Further attempts for an unreachable source, after 1, 2, 4... seconds."""

    @field_validator("allow_host")
    @classmethod
    def _check_hosts(cls, hosts: list[str]) -> list[str]:
        for host in hosts:
            if not (parts := _HOST.fullmatch(host)) or int(parts["port"] or 0) > 65535:
                raise ValueError("give a host, host:port or s3://bucket, with no * and no web path")
        return hosts

    @field_validator("uploads")
    @classmethod
    def _check_uploads(cls, place: str | None) -> str | None:
        if place and ("::" in place or re.match(r"(?!s3:|file:)\w+://", place)):
            raise ValueError("give a folder or an s3:// URI")
        return place
