"""Which servers a query is about: one shard's, or just one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shard:
    id: int = 0
    count: int = 1

    @classmethod
    def of(cls, guild_id: int, count: int) -> "Shard":
        return cls((guild_id >> 22) % count, count)


Scope = Shard | int


def covers(scope: Scope, guild_id: int) -> bool:
    return scope == (Shard.of(guild_id, scope.count) if isinstance(scope, Shard) else guild_id)
