"""Lists of tasks for an organiser who has no file. They are in starter_lists, a file a language."""

import tomllib
from importlib.resources import files

STARTERS: tuple[str, ...] = ("reading", "exercise", "getting to know each other")


def starter_tasks(name: str, language: str) -> bytes:
    """A plain list for `read_track`. It is in English if the language has no lists."""
    lists = {file.name: file for file in (files(__package__) / "starter_lists").iterdir()}
    file = lists.get(f"{language}.toml", lists["en.toml"])
    tasks: str = tomllib.loads(file.read_text("utf-8"))[name]
    return tasks.encode()
