"""What the benchmarks share: how one is declared, timing, peak memory and a row of results."""
import math
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path

COMMAND_LINE, HTTP, PAGE = "command line", "HTTP", "page"
LONG_SECONDS = 10  # A run this long is steady enough to stand alone.
COLUMNS = ["Work", "Interface", "Size", "Us", "Peak memory", "Peer", "Ratio", "Target", "Result"]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise RuntimeError(problem)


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


def time_writing(command: Sequence[object], output: Path, to_stdout: bool = False) -> Measurement:
    """Repeats a command that writes `output`."""
    def once() -> Measurement:
        output.unlink(missing_ok=True)  # Or the time would include freeing the old file.
        return time_command(command, output if to_stdout else None)

    return repeat(once)


def time_call(call: Callable[[], object], server_pid: int | None = None) -> Measurement:
    """Times a call. The memory is the peak, during the call, of the server that does the work."""
    if server_pid:
        Path(f"/proc/{server_pid}/clear_refs").write_text("5")  # Resets the peak.
    start = time.perf_counter()
    call()
    return Measurement(time.perf_counter() - start, peak_mb(server_pid) if server_pid else None)


def peak_mb(pid: int) -> float:
    """The peak resident memory of a running process."""
    return _megabytes(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def _megabytes(kibibytes: str) -> float:
    return int(kibibytes) * 1024 / 1e6


def repeat(measure: Callable[[], Measurement], times: int = 3) -> Measurement:
    """The median time and the highest memory of several runs, or of one long run."""
    runs = [measure()]
    if runs[0].seconds < LONG_SECONDS:
        runs += [measure() for _ in range(times - 1)]
    return Measurement(percentile([run.seconds for run in runs], 50),
                       max((run.peak_mb for run in runs if run.peak_mb), default=None))


def percentile(values: Sequence[float], percent: float) -> float:
    """By nearest rank, so the result is one of the values."""
    return sorted(values)[max(math.ceil(len(values) * percent / 100), 1) - 1]


@dataclass(frozen=True)
class Row:
    """One figure of ours beside the peer's.

    `target` is the highest acceptable ratio or, without a peer, the highest acceptable figure;
    with `at_least` it is the lowest. `size` is given only where it is not the trial's.
    """
    work: str
    us: float
    peer: float | None = None
    target: float | None = None
    unit: str = "s"
    peer_name: str = ""
    interface: str = HTTP
    peak_mb: float | None = None
    size: int = 0
    at_least: bool = False

    @property
    def ratio(self) -> float | None:
        return self.us / self.peer if self.peer else None

    @property
    def is_met(self) -> bool | None:
        if self.target is None:
            return None
        limit = self.target if self.peer is None else self.target * self.peer
        return self.us >= limit if self.at_least else self.us <= limit

    def cells(self) -> list[str]:
        peer = target = ""
        if self.peer is not None:
            peer = f"{self.peer_name} {_amount(self.peer, self.unit)}".strip()
        if self.target is not None:
            unit = self.unit if self.peer is None else "×"
            target = f"{'≥' if self.at_least else '≤'} {self.target:,g} {unit}".strip()
        return [self.work, self.interface, f"{self.size:,}" if self.size else "",
                _amount(self.us, self.unit), _amount(self.peak_mb, "MB") if self.peak_mb else "",
                peer, "" if self.ratio is None else f"{self.ratio:.2f}", target,
                {None: "", True: "met", False: "**missed**"}[self.is_met]]


def _amount(value: float, unit: str) -> str:
    if not unit:
        return f"{round(value, 4) + 0.0:.4f}"  # The sum turns -0.0 into 0.0.
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def timed(work: str, us: Measurement, interface: str = HTTP, peer: Measurement | None = None,
          peer_name: str = "", target: float | None = None) -> Row:
    """Without a peer there is no ratio, and so no target."""
    return Row(work, us.seconds, peer.seconds if peer else None, target if peer else None, "s",
               peer_name, interface, us.peak_mb)


def table_line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


HEADER = table_line(COLUMNS) + "\n" + "|---" * len(COLUMNS) + "|"


@dataclass(frozen=True, eq=False)
class Trial:
    """One area at one size on one store. What its benchmarks share is closed with `stack`."""
    size: int
    store: str
    seed: int
    inputs: Path
    scratch: Path
    stack: ExitStack
    peer_python: str | None
    public_data: Path | None
    labelled_sets: Path | None

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def input(self, name: str, make: Callable[[Path], object]) -> Path:
        """The folder that `make` has filled, now or in an earlier run with this seed."""
        folder = self.inputs / f"{name}-{self.size}-{self.seed}"
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=self.inputs) as unfinished:
                made = Path(unfinished) / name
                made.mkdir()
                make(made)
                made.rename(folder)
        _bring_into_memory(folder)
        return folder


@cache
def _bring_into_memory(folder: Path) -> None:
    """So that no measurement waits for an input to be written to the disk, or read from it."""
    os.sync()
    time_command(["cat", *folder.iterdir()])


@dataclass(frozen=True)
class Benchmark:
    run: Callable[[Trial], Iterator[Row]]
    sizes: Mapping[str, Sequence[int]]  # For each scale that it has.
    stores: Sequence[str] = ("",)

    def is_small(self, size: int) -> bool:
        """Where the time is mostly that of starting, so that a ratio has no target."""
        return size < min(self.sizes.get("usual", [0]))


@dataclass(frozen=True)
class Area:
    """`benchmarks` run in their order. `prepare` makes the inputs that take long to make."""
    title: str
    benchmarks: Mapping[str, Benchmark]
    prepare: Callable[[Trial], object]
    most_growth: float = 13  # For ten times the input.
    default_stores: Sequence[str] | None = None  # If not all that a benchmark has.
