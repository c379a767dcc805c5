"""Reads the JSON that people write, and writes recordings that say nothing of this machine."""

import io
import json
import re
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from lab.errors import RecordError
from lab.installation import LAB, PROJECT
from lab.plan import Json

SCRATCH_PREFIX = "orphanmap-lab-"
SCRATCH = re.compile(re.escape(f"{Path(tempfile.gettempdir()).resolve()}/{SCRATCH_PREFIX}") + r"\w+")


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=Path(tempfile.gettempdir()).resolve())


def read_object(file: Path) -> Json:
    """A missing file reads as an empty object."""
    try:
        document = json.loads(file.read_text()) if file.exists() else {}
    except ValueError as error:
        raise RecordError(f"{file.name} is not JSON: {error}") from error
    if not isinstance(document, dict):
        raise RecordError(f"{file.name} must hold an object")
    return document


def without_local_paths(text: str) -> str:
    text = SCRATCH.sub("/scratch", text)
    for folder, stand_in in ((LAB, "/lab"), (PROJECT, "/project")):
        # Only at the start of a path: a checkout in /app must leave the parameter /shop/app/ alone.
        text = re.sub(rf"(?<![\w/.-]){re.escape(str(folder))}(?=/)", stand_in, text)
    return text


def write_text(file: Path, text: str) -> None:
    file.write_text(without_local_paths(text))


def write_compact(file: Path, document: Any) -> None:
    write_text(file, json.dumps(document, separators=(",", ":")) + "\n")


def write_readable(file: Path, document: Any) -> None:
    write_text(file, json.dumps(document, indent=2, ensure_ascii=False) + "\n")


def write_saved_plan(file: Path, archive: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(archive)) as entries:
        for name in entries.namelist():
            text = entries.read(name).decode("latin-1")
            if text != without_local_paths(text):
                raise RecordError(
                    f"the saved plan holds a path of this machine. Delete {file.name} from the case."
                )
    file.write_bytes(archive)
