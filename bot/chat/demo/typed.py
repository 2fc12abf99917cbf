"""Reads a command typed in one line, which Discord runs and SimCord would post as chat."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from simcord import ChannelHandle, MemberActor

from bot.chat.demo import places

_Spec = Mapping[str, Any]  # A command or an option, as SimCord's catalog describes it.
# Quotes are matched only to be skipped, so that a value can hold a colon.
_LABEL = re.compile(r'"[^"]*"|(?<!\S)([^\W\d][\w-]*) ?:(?!//)')
_NUMBERS = {"integer": (int, "a whole number"), "number": (float, "a number")}


class Mistake(Exception):
    """Says what is wrong with the line, to the one who typed it."""


def action(
    line: str, catalog: _Spec, channel: ChannelHandle, cast: Sequence[MemberActor]
) -> dict[str, Any]:
    """What SimCord's own command picker would have sent."""
    words = line[1:].lower().split()
    for command in catalog["entries"]:
        if words[: len(command["path"])] == command["path"]:
            break
    else:
        raise Mistake(_why_not(words, channel, cast))
    rest = "".join(line[1:].split(maxsplit=len(command["path"]))[len(command["path"]) :])
    options = {option["name"]: option for option in command["options"]}
    texts = _split(rest, f"/{command['invocation']}", options)
    return {
        "kind": "run_command",
        "command_id": command["commandId"],
        "path": command["path"],
        "schema_fingerprint": command["schemaFingerprint"],
        "options": {name: _value(options[name], text, cast) for name, text in texts.items()},
    }


def _why_not(words: list[str], channel: ChannelHandle, cast: Sequence[MemberActor]) -> str:
    users = {name: member for member in cast for name in member.available_commands(channel)}
    for name, member in users.items():
        if words[: len(name.split())] == name.split():
            return f"/{name} is not for everyone. Change Viewing as to {member.name}."
    first = "".join(words[:1])
    if parts := [name.split(maxsplit=1)[1] for name in users if name.startswith(f"{first} ")]:
        return f"/{first} must be followed by one of: {', '.join(parts)}."
    guess = get_close_matches(first, {name.split()[0] for name in users}, n=1)
    advice = f"Did you mean /{guess[0]}?" if guess else "Type / to see them all."
    return f"There is no command /{first}. {advice}"


def _split(rest: str, command: str, options: Mapping[str, _Spec]) -> dict[str, str]:
    """The text given for each option."""
    known = f"Its options: {', '.join(options)}." if options else "It takes none."
    labels = [label for label in _LABEL.finditer(rest) if label[1]]
    starts = [*(label.start() for label in labels), len(rest)]
    given = [
        (label[1].lower(), rest[label.end() : end])
        for label, end in zip(labels, starts[1:], strict=True)
    ]
    required = [name for name, option in options.items() if option["required"]]
    if bare := rest[: starts[0]].strip():
        if bare.lower() in options:
            given.insert(0, (bare.lower(), ""))
        elif required or len(options) == 1:
            given.insert(0, (next(iter(options)), bare))
        else:
            raise Mistake(f"“{bare}” is not an option of {command}, written name: value. {known}")
    texts: dict[str, str] = {}
    for name, text in given:
        if name not in options:
            raise Mistake(f"{command} has no option “{name}”. {known}")
        if name in texts:
            raise Mistake(f"“{name}” is given twice.")
        texts[name] = re.sub(r'^"([^"]*)"$', r"\1", text.strip())
    for name in (*texts, *required):
        if not texts.get(name):
            raise Mistake(
                f"{command} needs a value after “{name}:”. {options[name]['description']}"
            )
    return texts


def _value(option: _Spec, text: str, cast: Sequence[MemberActor]) -> str | bool:
    name, kind = option["name"], option["type"]
    if kind == "attachment":
        raise Mistake(f"“{name}” takes a file. Type / and pick the command from the list.")
    if choices := list(_choices(option, cast)):
        for label, value in choices:
            if text.lstrip("@#").lower() in (label.lstrip("@#").lower(), str(value).lower()):
                return value
        labels = ", ".join(label for label, _ in choices)
        raise Mistake(f"“{name}” cannot be “{text}”. Choose from: {labels}.")
    if kind not in _NUMBERS:
        _check_size(name, len(text), option["minLength"], option["maxLength"], " characters")
        return text
    read, wanted = _NUMBERS[kind]
    try:
        number = read(text)
    except ValueError:
        raise Mistake(f"“{name}” takes {wanted}, not “{text}”.") from None
    _check_size(name, number, option["minValue"], option["maxValue"])
    return str(number)


def _choices(option: _Spec, cast: Sequence[MemberActor]) -> Iterable[tuple[str, str | bool]]:
    kind, guild = option["type"], cast[0].guild
    yield from ((choice["name"], str(choice["value"])) for choice in option["choices"])
    if kind == "boolean":
        yield from (("True", True), ("False", False))
    if kind in ("user", "mentionable"):
        yield from ((f"@{member.name}", str(member.id)) for member in cast)
        if bot := guild.me:
            yield f"@{bot.name}", str(bot.id)
    if kind in ("role", "mentionable"):
        roles = (role for role in guild.roles.values() if role.id != guild.id)
        yield from ((f"@{role.name}", str(role.id)) for role in roles)
    if kind == "channel":
        yield from ((f"#{place.name}", key) for key, place in places.of(guild).items())


def _check_size(name: str, size: float, low: int | None, high: int | None, unit: str = "") -> None:
    if low is not None and size < low:
        raise Mistake(f"“{name}” must be at least {low}{unit}, not {size}.")
    if high is not None and size > high:
        raise Mistake(f"“{name}” must be at most {high}{unit}, not {size}.")
