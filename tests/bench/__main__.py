"""`make bench`, or `make bench ONLY="load records" RATE=50`. Run it on an idle machine."""

import os
import platform
import subprocess
import sys

import psutil

BENCHMARKS = (
    "picture",
    "engine",
    "records",
    "load",
    "races",
    "tiles",
    "commands",
    "league",
    "skill",
    "neighbours",
    "midnight",
    "start",
    "memory",
)
# The load benchmark's other runs.
VARIANTS = {"nuisances": "--nuisances", "postgres": "--postgres=1", "postgres2": "--postgres=2"}

print(f"{platform.machine()}, {psutil.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or (*BENCHMARKS, *VARIANTS):
    if name not in (*BENCHMARKS, *VARIANTS):
        sys.exit(f"{name} is none of: {', '.join((*BENCHMARKS, *VARIANTS))}")
    module, *options = ("load", VARIANTS[name]) if name in VARIANTS else (name,)
    if module == "load" and "RATE" in os.environ:
        options.append(f"--rate={os.environ['RATE']}")
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.bench.{module}", *options], check=True)
