"""`make bench`, or `make bench ONLY="load records"`. Run it on an otherwise idle machine."""

import platform
import subprocess
import sys

import psutil

BENCHMARKS = ("picture", "engine", "records", "load", "neighbours", "start", "memory")

print(f"{platform.machine()}, {psutil.cpu_count()} cores, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    if name not in BENCHMARKS:
        sys.exit(f"{name} is none of: {', '.join(BENCHMARKS)}")
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.bench.{name}"], check=True)
