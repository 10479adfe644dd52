#!/usr/bin/env python3
"""Compares the CPU time of optop and perf top, each watching one program on a terminal.

Its argument is the folder of the tools. It fails if optop takes more than perf top.
"""

import fcntl
import os
import pty
import select
import signal
import statistics
import struct
import subprocess
import sys
import termios
import time

SECONDS = 10
ROUNDS = 3
WORKLOAD = """
import json, re
while True:
    text = json.dumps([{"n": n, "s": str(n) * 3} for n in range(2000)])
    sorted(re.findall(r"[0-9]+", text)), json.loads(text)
"""


def cpu_ms(command: list[str]) -> float:
    """Runs a viewer for SECONDS, and checks that it named the workload's functions."""
    pid, terminal = pty.fork()
    if pid == 0:
        fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
        os.execvpe(command[0], command, {**os.environ, "TERM": "xterm"})
    shown = b""
    deadline = time.monotonic() + SECONDS
    while (left := deadline - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            shown += os.read(terminal, 1 << 16)
    os.kill(pid, signal.SIGKILL)
    usage = os.wait4(pid, 0)[2]
    os.close(terminal)
    if b"Py" not in shown:
        sys.exit(f"{command} showed no function of the workload:\n{shown!r}")
    return (usage.ru_utime + usage.ru_stime) * 1000


def main() -> None:
    optop = os.path.join(sys.argv[1], "optop")
    pairs = {
        "defaults": ([optop], ["perf", "top"]),
        "flat, 4000 Hz, every 2 s": (
            [optop, "--no-callgraph", "--frequency=4000", "--delay=2"],
            ["perf", "top"],
        ),
        "DWARF stacks, 1000 Hz, every 1 s": (
            [optop],
            ["perf", "top", "--call-graph=dwarf", "--freq=1000", "--delay=1"],
        ),
    }
    workload = subprocess.Popen([sys.executable, "-c", WORKLOAD])
    target = ["-p", str(workload.pid)]
    ratios: list[float] = []
    try:
        for name, commands in pairs.items():
            rounds = [[cpu_ms(command + target) for command in commands] for _ in range(ROUNDS)]
            ours, theirs = (statistics.median(times) for times in zip(*rounds))
            ratios.append(ours / theirs)
            print(f"{name}: optop {ours:.0f} ms, perf top {theirs:.0f} ms, ratio {ratios[-1]:.2f}")
    finally:
        workload.kill()
    sys.exit(max(ratios) >= 1)


if __name__ == "__main__":
    main()
