"""A program that stays loaded in one isovp process."""

import contextlib
import json
import os
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import TracebackType
from typing import Any

from isovp._errors import Error, InputError, Json, error_for
from isovp._process import Process
from isovp._values import MOST_REQUEST_BYTES, decode, encode

PROTOCOL = 1


@dataclass(frozen=True)
class Entry:
    """The types of a routine's ports by their names, such as {"p[0].x": "fp2"}."""

    inputs: dict[str, str]
    outputs: dict[str, str]


@dataclass(frozen=True)
class Result:
    """One run. `printed` has the lines of `print`, and `report` the JSON of `isovp run`."""

    out: dict[str, Any]
    cycles: int
    ops: dict[str, int]
    printed: list[str]
    report: Json = field(repr=False)


class Program:
    """What `load` returns. `p` is the prime, and `entries` has the routines that can be run."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._turn = threading.Lock()
        greeting = self._exchange(b"")
        if greeting.get("protocol") != PROTOCOL:
            process.stop()
            raise InputError("this package and the program isovp are of different versions")
        self.p = int(greeting["p"])
        self.design: str = greeting["design"]
        self.level: str = greeting["level"]
        self.clock_mhz: float = greeting["clock_mhz"]
        self.entries = {
            name: Entry(ports["inputs"], ports["outputs"])
            for name, ports in greeting["entries"].items()
        }

    def run(self, entry: str = "", /, **inputs: object) -> Result:
        """Runs a routine, by default the last. After an exception the program can run again."""
        ports = self.entries.get(entry or next(reversed(self.entries)), Entry({}, {}))
        request = json.dumps({"entry": entry, "inputs": encode(inputs, ports.inputs)}).encode()
        # A longer line would end the process.
        if len(request) > MOST_REQUEST_BYTES:
            raise InputError(f"a request may have {MOST_REQUEST_BYTES >> 20} MiB at most")
        reply = self._exchange(request + b"\n")
        if "error" in reply:
            raise error_for(reply["status"], reply)
        out = decode(reply["out"], ports.outputs)
        return Result(out, reply["cycles"]["total"], reply["ops"], reply["printed"], reply)

    def close(self) -> None:
        """Completes any traces, and ends the process."""
        with self._turn:
            if self._process.stop.alive:
                # Not just the pipe's end, which a forked copy of the caller would keep open.
                self._send(b"\n")
                self._process.last_report()

    def __enter__(self) -> "Program":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        try:
            self.close()
        except Error:
            if error is None:
                raise

    def _send(self, request: bytes) -> None:
        # If the process has ended, its report says why.
        with contextlib.suppress(BrokenPipeError):
            self._process.requests.write(request)
            self._process.requests.flush()

    def _exchange(self, request: bytes) -> Json:
        with self._turn:
            if not self._process.stop.alive:
                raise InputError("the program is closed; load it again")
            try:
                self._send(request)
                line = self._process.replies.readline()
            except BaseException:
                # After Ctrl-C the reply would be taken for that of the next request.
                self._process.stop()
                raise
            # A reply is one line. The report with which the process ends has several.
            if not line.endswith(b"}\n"):
                raise Error("isovp has ended", self._process.last_report(line))
            reply: Json = json.loads(line)
            return reply


def load(
    file: str | os.PathLike[str],
    *,
    design: str | os.PathLike[str] | None = None,
    prime: str | int | None = None,
    level: str | None = None,
    set: Mapping[str, object] | None = None,
    entries: Sequence[str] = (),
    **options: object,
) -> Program:
    """Compiles microcode, assembles assembly or opens an image, and keeps it ready to run.

    `entries` chooses the routines; by default they are those marked `entry`, or else all of the
    file that a host can call. Other options are isovp's, spelt as for `command`.
    """
    chosen = {"design": design, "prime": prime, "level": level, "set": set, "entry": entries}
    return Program(Process("serve", [file], chosen | options))
