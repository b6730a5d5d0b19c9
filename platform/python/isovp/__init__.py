"""Runs microcode and commands on isovp.

>>> with isovp.load("norm.uc", design="qmm2", prime="p434", level="tlm") as program:
...     program.run("norm", z=(3, 4)).out["n"]
25

The package starts the program that $ISOVP names, or else the `isovp` on PATH.
"""

from isovp._command import command
from isovp._errors import CheckError, Diagnostic, Error, InputError, MachineError
from isovp._frame import frame
from isovp._program import Entry, Program, Result, load

__all__ = [
    "CheckError",
    "Diagnostic",
    "Entry",
    "Error",
    "InputError",
    "MachineError",
    "Program",
    "Result",
    "command",
    "frame",
    "load",
]
