"""How a record's JSON is laid out, for people who read it."""

import json
from collections.abc import Iterable

from storage import codec


def lay_out(format_: int, head: object, listed: str, lines: Iterable[str]) -> bytes:
    """A line for each field of `head`. The list named `listed` comes last, with these `lines`."""
    parts = {"format": format_, **codec.to_data(head)}
    parts.pop(listed, None)
    fields = "".join(f'"{name}": {json.dumps(value)},\n' for name, value in parts.items())
    items = ",\n".join(lines)
    return f'{{\n{fields}"{listed}": [\n{items}\n]}}\n'.encode()
