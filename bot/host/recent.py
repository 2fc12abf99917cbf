"""A bounded cache that forgets what was used longest ago."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Recent(Generic[K, V]):
    def __init__(self, capacity: int, weigh: Callable[[V], int] = lambda _value: 1) -> None:
        self._items: OrderedDict[K, V] = OrderedDict()
        self._capacity = capacity
        self._weigh = weigh
        self._weight = 0

    def get(self, key: K) -> V | None:
        if key in self._items:
            self._items.move_to_end(key)
        return self._items.get(key)

    def put(self, key: K, value: V) -> None:
        self.drop(key)
        self._items[key] = value
        self._weight += self._weigh(value)
        while self._weight > self._capacity:
            self.drop(next(iter(self._items)))

    def drop(self, key: K) -> None:
        if key in self._items:
            self._weight -= self._weigh(self._items.pop(key))

    def clear(self) -> None:
        self._items.clear()
        self._weight = 0
