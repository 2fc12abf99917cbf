"""What some tests need from outside the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"


def lacking(program):
    """A developer may go without it, but CI must not pass by skipping."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
