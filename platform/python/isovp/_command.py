"""Any command of isovp, as a function."""

from isovp._errors import Json
from isovp._process import Process


def command(name: str, /, *operands: object, **options: object) -> Json:
    """Runs `isovp NAME OPERANDS OPTIONS --json`, and returns the JSON.

    `max_cycles=9` is `--max-cycles 9`, and `no_check=True` is `--no-check`. A list repeats its
    option, a dict repeats it with KEY=VALUE, and bytes become hex.
    """
    return Process(name, operands, options).last_report()
