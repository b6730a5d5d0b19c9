"""An isovp process: its command line, its lifetime and its last report."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, cast

from isovp._errors import Error, InputError, Json, error_for
from isovp._values import MOST_LEVELS, MOST_VALUES, Binary

# Linux passes no longer argument to a program.
MOST_WORD_BYTES = (128 << 10) - 1


def find_program() -> str:
    named = os.environ.get("ISOVP")
    found = shutil.which(named or "isovp")
    if found is not None:
        return found
    if named:
        raise InputError(f"$ISOVP is {named!r}, which is no program that can be run")
    raise InputError("isovp is not on PATH; install it, or set $ISOVP to the program")


def leaves(value: object, depth: int = 0) -> Iterator[object]:
    if depth > MOST_LEVELS:
        raise InputError(f"an argument nests too deeply: more than {MOST_LEVELS} levels")
    if isinstance(value, Iterable) and not isinstance(value, Binary | str):
        for each in value:
            yield from leaves(each, depth + 1)
    else:
        yield value


def leaf_text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Binary):
        # isovp refuses an empty argument.
        return value.hex() or "0x"
    # Python refuses to print a long integer in decimal.
    if isinstance(value, int) and value.bit_length() > 2048:
        return hex(value)
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def word(value: object) -> str:
    parts = list(itertools.islice(leaves(value), MOST_VALUES + 1))
    if len(parts) > MOST_VALUES:
        raise InputError(f"an argument has more than {MOST_VALUES} values")
    return ",".join(leaf_text(each) for each in parts)


def require_passable(words: Iterable[str]) -> None:
    for each in words:
        if "\0" in each:
            raise InputError(f"the argument {each[:40]!r} holds a zero byte")
        if len(os.fsencode(each)) > MOST_WORD_BYTES:
            raise InputError(f"the argument {each[:40]!r}... must be below 128 KiB; give a file")


def option_words(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        # A last underscore lets a keyword be an option, as in `in_`.
        option = "--" + name.rstrip("_").replace("_", "-")
        if value is True:
            yield option
        elif isinstance(value, Mapping):
            yield from (f"{option}={key}={word(each)}" for key, each in value.items())
        elif isinstance(value, list | tuple):
            for each in value:
                yield from (option, word(each))
        elif value is not None and value is not False:
            yield from (option, word(value))


def stop(child: "subprocess.Popen[bytes]", messages: IO[bytes], owner: int) -> None:
    # A forked copy of the caller must leave the child alone.
    if os.getpid() == owner:
        # Not SIGKILL, so that isovp removes its temporary files.
        child.terminate()
        child.wait()
    for stream in (child.stdin, child.stdout, messages):
        with contextlib.suppress(BrokenPipeError):
            cast(IO[bytes], stream).close()


class Process:
    """Ends at `stop`, when it is collected, or with the interpreter."""

    def __init__(
        self, name: str, operands: Iterable[object], options: Mapping[str, object]
    ) -> None:
        words = [find_program(), name, "--json", *option_words(options)]
        words += [word(each) for each in operands]
        require_passable(words)
        self._messages = tempfile.TemporaryFile()  # noqa: SIM115 (`stop` closes it)
        try:
            self._child = subprocess.Popen(
                words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._messages
            )
        except OSError as error:
            self._messages.close()
            raise InputError(f"cannot start {words[0]}: {error.strerror}") from None
        self.requests = cast(IO[bytes], self._child.stdin)
        self.replies = cast(IO[bytes], self._child.stdout)
        self.stop = weakref.finalize(self, stop, self._child, self._messages, os.getpid())

    def last_report(self, already_read: bytes = b"") -> Json:
        """Waits for the end of the process, and raises its failure if it has one."""
        try:
            with contextlib.suppress(BrokenPipeError):
                self.requests.close()
            output = already_read + self.replies.read()
            status = self._child.wait()
            self._messages.seek(0)
            messages = self._messages.read().decode(errors="replace")
        finally:
            self.stop()
        try:
            report: Json = json.loads(output)
        except ValueError:
            how = f"signal {-status}" if status < 0 else f"status {status}"
            raise Error(f"isovp ended with {how} and no report\n{messages}".rstrip()) from None
        if status != 0:
            raise error_for(status, report)
        sys.stderr.write(messages)
        return report
