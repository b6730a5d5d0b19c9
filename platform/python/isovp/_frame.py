"""A sweep as a table."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from isovp._errors import Json

if TYPE_CHECKING:
    import pandas


def frame(sweep: Json | Iterable[Json]) -> "pandas.DataFrame":
    """One row for each point of a sweep's report, or of a list of its points.

    A varied key is a column of its own name, such as `mul.latency`. Nested figures have dotted
    names, such as `cycles.total` and `area.lut`.
    """
    # pandas is optional, and slow to import.
    import pandas

    points = sweep["points"] if isinstance(sweep, Mapping) else sweep
    return pandas.json_normalize(
        [
            {**point["set"], **{key: value for key, value in point.items() if key != "set"}}
            for point in points
        ]
    )
