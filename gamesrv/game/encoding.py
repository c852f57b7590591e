"""Turns what a game gives out into JSON, numpy's numbers and arrays included.

numpy is never imported here. A game that holds one of its values has imported it already.
"""

import sys
from typing import Any

import msgspec


def without_numpy(value: Any) -> Any:
    """A numpy number as a Python one, an array as a list, and any other value as it is."""
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(value, numpy.generic | numpy.ndarray):
        return value
    if isinstance(value, numpy.longdouble):
        # Python has no float as wide, so `tolist` would leave it as it is.
        return float(value)
    return value.tolist()


def _encodable(value: Any) -> Any:
    """Convert a numpy value for msgspec, and raise TypeError for anything else.

    msgspec calls this only for a type that it does not know, so other games pay nothing.
    """
    plain = without_numpy(value)
    if type(plain) is type(value):
        raise TypeError(f"Encoding objects of type {type(value).__name__} is unsupported")
    return plain


_encoder = msgspec.json.Encoder(enc_hook=_encodable)
to_json = _encoder.encode
to_json_lines = _encoder.encode_lines
