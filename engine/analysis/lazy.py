"""NumPy, loaded at its first use. It takes 12 MB, which a bot that waits for players can spare."""

import importlib
from typing import TYPE_CHECKING, Any

__all__ = ["np"]


class _Later:
    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := getattr(importlib.import_module("numpy"), name))
        return value


if TYPE_CHECKING:
    import numpy as np
else:
    np = _Later()
