"""Which servers a query is about: one shard's, or just one."""

from dataclasses import dataclass

import sqlalchemy as sa


@dataclass(frozen=True)
class Shard:
    id: int = 0
    count: int = 1

    @classmethod
    def of(cls, guild_id: int, count: int) -> "Shard":
        return cls((guild_id >> 22) % count, count)


Scope = Shard | int


def within(guild_id: sa.ColumnElement[int], scope: Scope) -> sa.ColumnElement[bool]:
    if isinstance(scope, Shard):
        return guild_id // 2**22 % scope.count == scope.id
    return guild_id == scope


def covers(scope: Scope, guild_id: int) -> bool:
    return scope == (Shard.of(guild_id, scope.count) if isinstance(scope, Shard) else guild_id)
