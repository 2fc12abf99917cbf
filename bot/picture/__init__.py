"""A position in, image bytes out. There are no words in the picture, so it needs no translation.

Each function is loaded at its first use, as NumPy and Pillow come with it.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = ["TOKEN_SYMBOLS", "draw", "is_prepared", "keep", "paint", "replay"]

# In the order of the tokens that `tokens` paints.
TOKEN_SYMBOLS: tuple[str, ...] = ("🔺", "🟦", "⭐", "💚", "🟣", "🔶")
_MODULES = {
    "draw": "still",
    "is_prepared": "still",
    "keep": "backgrounds",
    "paint": "backgrounds",
    "replay": "animation",
}

if TYPE_CHECKING:
    from bot.picture.animation import replay
    from bot.picture.backgrounds import keep, paint
    from bot.picture.still import draw, is_prepared
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(name)
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]
