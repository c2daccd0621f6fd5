"""Clock times such as `1:02:03.450`."""

import re

# To embed in other patterns: `[H:]M:S[.fraction]`, with no group of its own.
CLOCK = r"(?:-?\d{1,6}:)?-?\d{1,6}:-?\d{1,2}(?:[.,]\d{1,9})?"

_CLOCK = re.compile(CLOCK)


def seconds(clock: str, *, whole_milliseconds: bool = False) -> float:
    """A clock time in seconds. A minus sign on any field makes the whole time negative.

    Args:
        clock: `[H:]M:S`, with an optional fraction after a point or a comma.
        whole_milliseconds: The fraction is a count of milliseconds, so `0:2.90` is 2.090 s.

    Raises:
        ValueError: It is no clock time, or a field is past 59 where it cannot be.
    """
    if not _CLOCK.fullmatch(clock):
        raise ValueError(f"{clock!r} is not a clock time")
    whole, _, fraction = clock.replace("-", "").replace(",", ".").partition(".")
    total, *smaller = map(int, whole.split(":"))
    for field in smaller:
        # Writers that round 59.9996 up give a 60.
        if field > 60:
            raise ValueError(f"{clock!r} is not a clock time")
        total = total * 60 + field
    value = float(f"{total}.{fraction.zfill(3) if whole_milliseconds else fraction}")
    return -value if "-" in clock else value
