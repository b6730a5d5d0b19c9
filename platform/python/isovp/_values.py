"""Between Python's values and the JSON of `isovp serve`.

`types` gives each port's type by its path, such as "p[0].x".
"""

import operator
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex

from isovp._errors import InputError

Types = Mapping[str, str]


def field_path(path: str, name: object) -> str:
    return f"{path}.{name}" if path else str(name)


def encode(value: object, types: Types, path: str = "") -> object:
    """isovp judges shapes and ranges. Here only what JSON could not tell apart is refused."""
    port = path if path in types else path.rpartition("[")[0]
    if isinstance(value, bytes | bytearray | memoryview):
        if port in types and not types[port].startswith("bytes"):
            raise InputError(f"the input '{port}' is {types[port]}, and takes no bytes")
        return value.hex()
    if isinstance(value, Mapping):
        return {
            str(name): encode(each, types, field_path(path, name)) for name, each in value.items()
        }
    # NumPy's arrays have __index__ too, so lists come first.
    if isinstance(value, Iterable) and not isinstance(value, str | set | frozenset):
        return [encode(each, types, f"{path}[{index}]") for index, each in enumerate(value)]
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
