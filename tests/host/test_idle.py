"""What a bot that waits for players does not load. `make bench ONLY=memory` weighs it."""

import subprocess
import sys

from tests.needs import ROOT


def test_the_heavy_libraries_wait_for_their_first_use():
    program = "import sys, bot.app, bot.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "discord" in loaded and not {"numpy", "PIL", "alembic", "prometheus_client", "rich"} & {
        *loaded
    }
