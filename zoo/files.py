"""Writing files whole or not at all, and reading the versioned ones back."""

import gzip
import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from zoo.errors import ZooError

PathLike = str | os.PathLike[str]


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Yield a draft's path, and move the draft to `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as folder:
        draft = Path(folder, path.name)
        yield draft
        draft.replace(path)


def write_text(path: Path, text: str) -> None:
    with whole(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def write_json(path: Path, content: dict[str, Any], version: int) -> None:
    """Write an object with its format version, one top-level key or list item a line."""
    lines = []
    for key, value in {"format": version, **content}.items():
        if isinstance(value, list) and value:
            text = "[\n" + ",\n".join(f"  {json.dumps(item)}" for item in value) + "\n ]"
        else:
            text = json.dumps(value)
        lines.append(f" {json.dumps(key)}: {text}")
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")


def read_json(path: Path, version: int) -> dict[str, Any]:
    """Read what `write_json` wrote, refusing a format newer than `version`."""
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        newer = content.pop("format") > version
    except OSError as error:
        raise ZooError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ZooError(f"{path} is damaged, or LeNet Zoo did not write it.") from error
    if newer:
        raise ZooError(f"{path} was written by a newer LeNet Zoo. Upgrade to open it.")
    return content


def read_unzipped(path: Path) -> bytes:
    """Gzipped or not. Browsers unzip a download and keep its name, so the suffix proves nothing."""
    data = path.read_bytes()
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
