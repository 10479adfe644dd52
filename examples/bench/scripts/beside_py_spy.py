#!/usr/bin/env python3
"""Sets operf beside py-spy: how much each slows a program, and whether they agree on its functions.

Its arguments are the folder of the tools, and any of the parts slowdown, pandas and gunicorn.
It needs root, wrk, and py-spy, pandas, flask and gunicorn in the python3 that runs it.
"""

import contextlib
import math
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROUNDS = 21
SECONDS = 20
PY_SPY = [str(Path(sys.executable).with_name("py-spy")), "record", "-f", "raw", "-o", "spy.txt"]

# For each line that it reads, it works for a moment 30 calls deep and prints the time that took.
LOOP = """
import sys, time
def mix(number): return number * 31 % 1009
def work(depth): return work(depth - 1) if depth else sum(mix(n) for n in range(1_500_000))
for _ in sys.stdin:
    start = time.perf_counter(); work(30); print(time.perf_counter() - start, flush=True)
"""

PANDAS = """
import io, numpy, pandas
random = numpy.random.default_rng(1)
orders = pandas.DataFrame({"shop": random.integers(0, 500, 60_000), "price": random.random(60_000)})
def export(): return pandas.read_csv(io.StringIO(orders.to_csv()))
def summarise(): return orders.groupby("shop").apply(lambda shop: shop.price.max() - shop.price.min())
def label(): return orders.price.map(lambda price: f"{price:.2f}").str.upper().sort_values()
print("ready", flush=True)
while True: export(); summarise(); label()
"""

SHOP = """
import json, flask
app = flask.Flask("shop")
def price(item): return sum(n * item % 7 for n in range(60))
@app.route("/")
def cart():
    items = [{"item": item, "price": price(item)} for item in range(200)]
    return flask.render_template_string("{% for it in items %}{{ it.price }}{% endfor %}", items=items)
"""


@contextlib.contextmanager
def running(command: list[str]) -> Iterator["subprocess.Popen[str]"]:
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
    try:
        yield process
    finally:
        process.send_signal(signal.SIGINT)
        process.communicate()


def slowdown(tools: Path) -> None:
    operf = [str(tools / "operf"), "--frequency=1000"]
    py_spy = [*PY_SPY, "--rate=1000"]
    recorders = {
        "operf, with BPF": [*operf, "--unwind=kernel"],
        "operf, from outside": [*operf, "--unwind=copy"],
        "py-spy": py_spy,
        "py-spy --nonblocking": [*py_spy, "--nonblocking"],
        "py-spy --native": [*py_spy, "--native"],
    }
    ratios: dict[str, list[float]] = {name: [] for name in recorders}
    with running([sys.executable, "-c", LOOP]) as loop:

        def seconds() -> float:
            assert loop.stdin and loop.stdout
            print(file=loop.stdin, flush=True)
            return float(loop.stdout.readline())

        # A VM's speed changes from second to second, so the rounds are many and short.
        for _ in range(ROUNDS):
            for name, recorder in recorders.items():
                before = seconds()
                with running([*recorder, "--pid", str(loop.pid)]) as recording:
                    seconds()
                    during = seconds()
                    assert recording.poll() is None, name
                ratios[name].append(2 * during / (before + seconds()))
    for name, measured in ratios.items():
        low, middle, high = statistics.quantiles(measured, n=4)
        print(f"{name:22} {middle:.3f} times as long, quartiles {low:.3f} to {high:.3f}")


def totals_in(folded: str) -> tuple[Counter[str], int]:
    """The samples of each function with its callees, and those of all."""
    totals: Counter[str] = Counter()
    samples = 0
    for line in folded.splitlines():
        stack, count = line.rsplit(" ", 1)
        names = (frame.split(" (")[0] for frame in stack.split(";"))
        totals.update(dict.fromkeys(names, int(count)))
        samples += int(count)
    return totals, samples


def compare(tools: Path, pid: int) -> None:
    """Records a process with both at once. py-spy stops it to read, and so sees true stacks."""
    for way in ["kernel", "copy"]:
        target = ["--pid", str(pid), f"--duration={SECONDS}"]
        with running([str(tools / "operf"), f"--unwind={way}", *target]) as ours:
            subprocess.run([*PY_SPY, *target], stdout=subprocess.DEVNULL, check=True)
            ours.wait()
        theirs, their_samples = totals_in(Path("spy.txt").read_text())
        report = subprocess.run([tools / "opreport", "--format=folded"], capture_output=True, check=True)
        own, samples = totals_in(report.stdout.decode())
        rows = []
        for name, count in theirs.items():
            expected, found = count / their_samples, own[name] / samples
            if 0.02 <= expected <= 0.95:
                noise = math.sqrt(expected * (1 - expected) * (1 / their_samples + 1 / samples))
                rows.append((abs(found - expected) / noise, name, expected, found))
        deviations, name, expected, found = max(rows)
        print(
            f"--unwind={way}: {sum(row[0] <= 3 for row in rows)} of {len(rows)} functions within 3 "
            f"standard errors; furthest {name}, {found:.1%} against {expected:.1%} ({deviations:.1f}); "
            f"{own['[torn]'] / samples:.1%} torn"
        )


def pandas(tools: Path) -> None:
    with running([sys.executable, "-c", PANDAS]) as job:
        assert job.stdout and job.stdout.readline()
        compare(tools, job.pid)


def gunicorn(tools: Path) -> None:
    Path("shop.py").write_text(SHOP)
    address = "127.0.0.1:18419"
    with running([sys.executable, "-m", "gunicorn", "--bind", address, "shop:app"]) as server:
        time.sleep(3)
        worker = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text()
        with running(["wrk", "-t1", "-c4", f"-d{3 * SECONDS}", f"http://{address}/"]):
            compare(tools, int(worker))


def main() -> None:
    # Without this, a time limit would leave the programs running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    parts = {part.__name__: part for part in [slowdown, pandas, gunicorn]}
    tools = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in sys.argv[2:] or parts:
            print(f"== {name}")
            parts[name](tools)


if __name__ == "__main__":
    main()
