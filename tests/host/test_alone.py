import subprocess
import sys

from tests.needs import ROOT


def test_the_services_host_a_game_with_discord_never_imported(tmp_path):
    command = [sys.executable, "-m", "tests.host.alone", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
