"""Checks requests against Discord's own description of its API, where that is present."""

import json
import re
from functools import cache, lru_cache

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.needs import SHARED

SPEC = SHARED / "discord-openapi.json"
_SENT_AS_NUMBERS = ("attachments", "users", "roles")


@cache
def _routes():
    spec = json.loads(SPEC.read_text(encoding="utf-8"))
    routes = []
    # A path with a fixed part, such as @original, must be tried before the path that has a
    # parameter in that place.
    for path, item in sorted(spec["paths"].items(), key=lambda pair: pair[0].count("{")):
        pattern = re.compile(re.sub(r"\{\w+\}", "[^/]+", path))
        for method, operation in item.items():
            if method != "parameters":
                body = operation.get("requestBody", {}).get("content", {})
                schema = body.get("application/json", {}).get("schema", {})
                validator = Draft202012Validator({**schema, "components": spec["components"]})
                routes.append((method.upper(), pattern, validator))
    return routes


def violations(method, path, body):
    if not SPEC.exists():
        return []
    if path.endswith("/roles") and isinstance(body, dict) and "permissions" in body:
        # The description says integer. Discord's manual says string, which discord.py sends.
        body = {**body, "permissions": int(body["permissions"])}
    return _violations(method, re.sub(r"\d{5,}", "1", path), json.dumps(_ids_as_text(body)))


@lru_cache(maxsize=256)
def _violations(method, path, body):
    for route_method, pattern, validator in _routes():
        if route_method == method and pattern.fullmatch(path):
            error = body != "null" and best_match(validator.iter_errors(json.loads(body)))
            return [f"{method} {path}: {error.json_path}: {error.message[:300]}"] if error else []
    return [f"{method} {path}: no such route"]


def _ids_as_text(value, key=None):
    """discord.py sends some ids as numbers where the description says string; both work."""
    if isinstance(value, dict):
        return {
            name: _ids_as_text(item, key if name == "id" and key == "attachments" else name)
            for name, item in value.items()
        }
    if isinstance(value, list):
        return [_ids_as_text(item, key) for item in value]
    return str(value) if key in _SENT_AS_NUMBERS and isinstance(value, int) else value
