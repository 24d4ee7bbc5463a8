"""Runs a command on the idle machine and beside one busy process per core, under each way of waiting for threads.

    python benchmarks/relations_busy.py ddirel train --demo --epochs 2 --no-tagger -o /tmp/busy.model

A fair share of the cores explains twice the idle time.
"""

import os
import subprocess
import sys
import time

POLICIES = {
    "the program's own": {},
    "OpenMP's default": {"GOMP_SPINCOUNT": "300000"},
    "never spinning": {"GOMP_SPINCOUNT": "0"},
}


def seconds(command: list[str], variables: dict[str, str], busy_processes: int) -> float:
    busy = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(busy_processes)]
    try:
        started = time.perf_counter()
        subprocess.run(command, env=os.environ | variables, check=True, capture_output=True)
        return time.perf_counter() - started
    finally:
        for process in busy:
            process.kill()
            process.wait()


def main(command: list[str]) -> None:
    print("| Waiting | Idle, s | Busy, s | Ratio |\n| --- | --- | --- | --- |")
    for name, variables in POLICIES.items():
        idle, busy = (seconds(command, variables, count) for count in (0, os.cpu_count() or 1))
        print(f"| {name} | {idle:.1f} | {busy:.1f} | {busy / idle:.1f} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
