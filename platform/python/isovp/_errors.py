"""isovp's failures, as exceptions."""

from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Diagnostic:
    """What is wrong at a place in a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    message: str


class Error(Exception):
    """Any failure of isovp. `report` is all the JSON that came with it."""

    def __init__(self, message: str, report: Json | None = None) -> None:
        super().__init__(message)
        self.report: Json = report or {}
        self.diagnostics = [
            Diagnostic(each["file"], each["line"], each["column"], each["message"])
            for each in self.report.get("diagnostics", [])
        ]


class CheckError(Error):
    """A result differs from its reference, or an assertion fails: exit status 1."""


class InputError(Error):
    """isovp refuses a file, an option or a value: exit status 2."""


class MachineError(Error):
    """The simulated machine faults, or passes its limit of cycles: exit status 3."""


def error_for(status: int, report: Json) -> Error:
    kinds: dict[int, type[Error]] = {1: CheckError, 2: InputError, 3: MachineError}
    return kinds.get(status, Error)(report["error"], report)
