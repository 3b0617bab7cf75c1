"""What the benchmarks share: timing, peak memory and the table of results.

Run a benchmark from the top of the checkout, as `python3 -m bench.NAME`.
"""
import math
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_mb: float | None = None


def time_command(command: Sequence[object], stdout: Path | None = None) -> Measurement:
    """Runs a command, which must succeed. Its output goes to `stdout` or is discarded."""
    # A child of this process would inherit its peak memory, so GNU time stands in between.
    with tempfile.NamedTemporaryFile("r") as usage, open(stdout or "/dev/null", "wb") as output:
        start = time.perf_counter()
        result = subprocess.run(["time", "-f", "%M", "-o", usage.name, *map(str, command)],
                                stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
        if result.returncode != 0:
            raise RuntimeError(f"{command[0]} failed:\n{result.stderr.decode(errors='replace')}")
        return Measurement(seconds, _megabytes(usage.read()))


def time_call(call: Callable[[], object], server_pid: int | None = None) -> Measurement:
    """Times a call. The memory is the peak, since its start, of the server that does the work."""
    start = time.perf_counter()
    call()
    return Measurement(time.perf_counter() - start, peak_mb(server_pid) if server_pid else None)


def peak_mb(pid: int) -> float:
    """The peak resident memory of a running process."""
    return _megabytes(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def _megabytes(kibibytes: str) -> float:
    return int(kibibytes) * 1024 / 1e6


def repeat(measure: Callable[[], Measurement], times: int = 3) -> Measurement:
    """The median time and the highest memory of several runs."""
    runs = [measure() for _ in range(times)]
    return Measurement(percentile([run.seconds for run in runs], 50),
                       max((run.peak_mb for run in runs if run.peak_mb), default=None))


def percentile(values: Sequence[float], percent: float) -> float:
    """By nearest rank, so the result is one of the values."""
    return sorted(values)[max(math.ceil(len(values) * percent / 100), 1) - 1]


@dataclass(frozen=True)
class Row:
    """One figure of ours beside the peer's. Lower is better.

    `target` is the highest acceptable ratio or, without a peer, the highest acceptable figure.
    """
    work: str
    us: float
    peer: float | None = None
    target: float | None = None
    unit: str = "s"
    peer_name: str = ""

    def cells(self) -> list[str]:
        if self.peer is None:
            return [self.work, self._amount(self.us), "", "", self._verdict(self.us, self.unit)]
        ratio = self.us / self.peer
        return [self.work, self._amount(self.us),
                self._amount(self.peer) + (f" ({self.peer_name})" if self.peer_name else ""),
                f"{ratio:.2f}", self._verdict(ratio, "")]

    def _amount(self, value: float) -> str:
        return f"{value:,.0f} {self.unit}" if value >= 100 else f"{value:.3g} {self.unit}"

    def _verdict(self, value: float, unit: str) -> str:
        if self.target is None:
            return ""
        limit = f"{self.target:g} {unit}".strip()
        return f"at most {limit}: {'met' if value <= self.target else 'missed'}"


def print_table(rows: Iterable[Row]) -> None:
    """Prints Markdown, each row as soon as it has been measured."""
    print("| Work | Us | Peer | Ratio | Target |\n|---|---|---|---|---|", flush=True)
    for row in rows:
        print("| " + " | ".join(row.cells()) + " |", flush=True)
