"""Tells subscribers what happened. One that fails undoes nothing and stops no other."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)


class Observers(Generic[T]):
    def __init__(self) -> None:
        self._observers: dict[object, Callable[[T], object]] = {}

    def subscribe(self, observer: Callable[[T], object]) -> Callable[[], None]:
        """Returns a function that ends the subscription."""
        key = object()
        self._observers[key] = observer

        def leave() -> None:
            self._observers.pop(key, None)

        return leave

    def tell(self, news: T) -> None:
        for observer in list(self._observers.values()):
            try:
                observer(news)
            except Exception:
                log.exception("An observer failed")
