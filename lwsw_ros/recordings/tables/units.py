"""The units that a header may state. One that is not known is never taken for SI."""

import math
import re

_SPELLINGS = {
    1.0: "rad rads radps mps radian radians m meter meters metre metres si",
    math.pi / 180: "deg degs degree degrees dps ° º",
    2 * math.pi: "rev revs revolutions turn turns",
    math.pi / 30: "rpm",
    1e-2: "cm",
    1e-3: "mm mrad",
}
_TIME_SPELLINGS = {
    1.0: "s sec secs second seconds",
    60.0: "min mins minutes",
    1e-3: "ms msec msecs millis milliseconds",
    1e-6: "us µs μs usec usecs micros microseconds",
    1e-9: "ns",
}
MOTION = {word: scale for scale, words in _SPELLINGS.items() for word in words.split()}
TIME = {word: scale for scale, words in _TIME_SPELLINGS.items() for word in words.split()}
_PER_SECOND = re.compile(r"(?:[/ _·*.]+|\s+per\s+)\(?(?:seconds?|secs?|s)\)?[\^*\-⁻¹²12]*")


def is_unit(text: str) -> bool:
    unit = text.strip(" []()").lower()
    return unit in TIME or _PER_SECOND.sub("", unit) in MOTION or unit == "nm"


def motion_scale(title: str, unit: str, given: str) -> float:
    """The factor to SI for a column of motion. `given` is the user's word: deg, rad or none."""
    scale = MOTION.get(_PER_SECOND.sub("", unit))
    if scale is None and unit and not given:
        raise ValueError(
            f"{title} is in {unit!r}, which is no known unit. Pass --degrees, or --radians "
            "if it is SI; else state deg, rev or mm in the header"
        )
    return scale or MOTION[given or "rad"]
