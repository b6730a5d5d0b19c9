"""Between Python's values and the JSON of `isovp serve`.

`types` gives each port's type by its path, such as "p[0].x".
"""

import itertools
import operator
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex

from isovp._errors import InputError

Types = Mapping[str, str]
Binary = bytes | bytearray | memoryview

# The limits of `isovp serve`.
MOST_LEVELS = 256
MOST_VALUES = 20_000
MOST_REQUEST_BYTES = 16 << 20


def field_path(path: str, name: object) -> str:
    return f"{path}.{name}" if path else str(name)


def encode(inputs: Mapping[str, object], types: Types) -> object:
    """isovp judges shapes and ranges. Here only what JSON could not tell apart is refused.

    So is what would never end: a list that holds itself, or an endless iterator.
    """
    seen = itertools.count(1)

    def encode_part(value: object, path: str, depth: int) -> object:
        if depth > MOST_LEVELS:
            raise InputError(f"the inputs nest too deeply: more than {MOST_LEVELS} levels")
        if next(seen) > MOST_VALUES:
            raise InputError(f"the inputs have more than {MOST_VALUES} values")
        if isinstance(value, Mapping):
            return {
                str(name): encode_part(each, field_path(path, name), depth + 1)
                for name, each in value.items()
            }
        # NumPy's arrays have __index__ too, so lists come first.
        if isinstance(value, Iterable) and not isinstance(value, Binary | str | set | frozenset):
            return [
                encode_part(each, f"{path}[{index}]", depth + 1) for index, each in enumerate(value)
            ]
        return encode_leaf(value, types, path)

    return encode_part(inputs, "", 0)


def encode_leaf(value: object, types: Types, path: str) -> str:
    port = path if path in types else path.rpartition("[")[0]
    if isinstance(value, Binary):
        if port in types and not types[port].startswith("bytes"):
            raise InputError(f"the input '{port}' is {types[port]}, and takes no bytes")
        return value.hex()
    if not isinstance(value, SupportsIndex):
        raise InputError(
            f"the input '{path}' is a {type(value).__name__}; give int, bytes, lists or dicts"
        )
    if types.get(port, "").startswith("bytes"):
        raise InputError(f"the input '{port}' is {types[port]}, and takes bytes, not an int")
    return hex(operator.index(value))


def decode(value: Any, types: Types, path: str = "") -> Any:
    kind = types.get(path, "")
    if isinstance(value, dict):
        return {name: decode(each, types, field_path(path, name)) for name, each in value.items()}
    if kind == "fp2":
        return int(value[0], 16), int(value[1], 16)
    if isinstance(value, list):
        return [decode(each, types, f"{path}[{index}]") for index, each in enumerate(value)]
    if kind.startswith("bytes"):
        return bytes.fromhex(value)
    return int(value, 16) if isinstance(value, str) else value
