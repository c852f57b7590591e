"""`Display`, which says how a game's space is shown as a whole."""

from collections.abc import Mapping, Sequence

import attrs

from gamesrv.action.looks import Declared, Paint, used_as
from gamesrv.game import Element

#: Where an overlay's elements may lie, in reading order.
PLACES = (
    *("top left", "top", "top right"),
    *("left", "centre", "right"),
    *("bottom left", "bottom", "bottom right"),
)


@attrs.frozen(kw_only=True)
class Display(Declared):
    """The camera, the ground and the overlay of a picture. Set it as a game's `space_display`."""

    #: About how far the camera shows around the followed thing. By default it shows as far as the
    #: space's `sight`, or else the whole space.
    reach: float | None = attrs.field(default=None, metadata=used_as("amount"))
    background: Paint = attrs.field(default="#11162b", metadata=used_as("colour"))
    #: The distance between the lines on the ground. With 0, there are none.
    grid: float = attrs.field(default=0, metadata=used_as("amount"))
    #: Screen elements that lie over the picture, by place. In them, "{name}" is taken from the
    #: view's `data`, and "{you.name}" from the followed thing.
    overlay: Mapping[str, Sequence[Element] | Element] = attrs.Factory(dict)
