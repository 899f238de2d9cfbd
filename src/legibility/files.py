"""Reading users' files within a limit, and replacing files whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from legibility.errors import InputError

StrPath = str | os.PathLike[str]

_recorded: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """Within this, a file that has been read can't be replaced."""
    token = _recorded.set(set())
    try:
        yield
    finally:
        _recorded.reset(token)


def read_bytes(path: StrPath, most_mb: int) -> bytes:
    try:
        if not Path(path).is_file():
            cause = "it is not a file" if Path(path).exists() else "there is no such file"
            raise InputError(f"can't read {path}: {cause}")
        if Path(path).stat().st_size > most_mb * 2**20:
            raise InputError(f"{path} is larger than the limit of {most_mb} MB")
        if (inputs := _recorded.get()) is not None:
            inputs.add(Path(path).resolve())
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}") from None


def read_text(path: StrPath, most_mb: int) -> str:
    try:
        text = read_bytes(path, most_mb).decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text; save it again as UTF-8")
    return text


def replace_file(path: StrPath, content: str | bytes) -> None:
    """Write beside the file and then rename, so that an interruption leaves the old one whole."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe or device can't be renamed
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
        if target in (_recorded.get() or ()):
            raise InputError(f"{path} is an input of this command; write to another file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(data)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None
