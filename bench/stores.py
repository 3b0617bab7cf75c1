"""Fresh stores that hold a registry. Each is a copy of one that was loaded once."""
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bench.harness import Measurement, Trial, peak_mb, time_call, time_command
from bench.persons import fingerprint, persons
from tests.tools.program import Server, find_binary
from tests.tools.proxy import Proxy
from tests.tools.virtuoso import Virtuoso

STORES = {"virtuoso": "Virtuoso", "proxy": "Virtuoso behind the proxy", "embedded": "embedded"}
PATIENCE = 3600  # Seconds.


class BenchVirtuoso(Virtuoso):
    """Starts empty, or from a database file that `save` wrote."""

    def __init__(self, humans: int, saved: Path | None = None) -> None:
        # Virtuoso's advice for 2 GB of memory, and for 8 GB at a million.
        super().__init__(buffers=max(170_000, humans * 68 // 100))
        self._saved = saved

    def __enter__(self) -> "BenchVirtuoso":
        if not self._saved:
            super().__enter__()
            return self
        with ExitStack() as on_failure:
            on_failure.callback(self.__exit__)
            shutil.copy(self._saved, self._folder / "virtuoso.db")
            self.start()
            os.sync()  # Or the copy would reach the disk during the measurement.
            on_failure.pop_all()
        return self

    def save(self, path: Path) -> None:
        self.sql("checkpoint;")
        self.kill()
        shutil.move(self._folder / "virtuoso.db", path)

    def fingerprint(self) -> int:
        file = self._folder / "dump.nq"
        self.sql(f"dump_quads('{file}');")
        try:
            return fingerprint(file)
        finally:
            file.unlink()


def loaded_virtuoso(trial: Trial, shape: str) -> Path:
    def make(folder: Path) -> None:
        with BenchVirtuoso(trial.size) as store:
            store.load(persons(trial, shape).file)
            store.save(folder / "virtuoso.db")

    return trial.input(f"virtuoso-{shape}", make) / "virtuoso.db"


def fresh_virtuoso(trial: Trial, shape: str) -> BenchVirtuoso:
    return BenchVirtuoso(trial.size, loaded_virtuoso(trial, shape))


@cache
def loaded_embedded(trial: Trial, shape: str) -> tuple[Path, Measurement]:
    """The data folder, and what it took to load it."""
    server = Server(find_binary(), trial.new_folder(), ["--load", persons(trial, shape).file])
    seconds = time_call(lambda: server.start(PATIENCE)).seconds
    load = Measurement(seconds, peak_mb(server.pid))
    server.stop(PATIENCE)
    return server.data, load


@dataclass
class Site:
    """A store and our data folder beside it. Without `virtuoso` the store is in that folder."""
    folder: Path
    virtuoso: BenchVirtuoso | None = None
    endpoint: str = ""

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def arguments(self) -> list[str]:
        return ["--endpoint", self.endpoint] if self.endpoint else []

    def serve(self) -> Server:
        return Server(find_binary(), self.folder, self.arguments, data=self.data)

    def command(self, *words: str) -> list[object]:
        return [find_binary(), *words, "--data", self.data, *self.arguments]

    def fingerprint(self, server: Server | None = None) -> int:
        """`server` is the one that has the data folder, if any does."""
        if self.virtuoso:
            return self.virtuoso.fingerprint()
        if not server:
            with self.serve() as started:
                return self.fingerprint(started)
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            time_command(["curl", "-sSf", f"{server.url}/data", "-o", file.name])
            return fingerprint(Path(file.name))


@contextmanager
def fresh_site(trial: Trial, shape: str = "usual") -> Iterator[Site]:
    with ExitStack() as stack:
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory(dir=trial.scratch))))
        if trial.store == "embedded":
            shutil.copytree(loaded_embedded(trial, shape)[0], site.data)
            os.sync()
        else:
            site.virtuoso = stack.enter_context(fresh_virtuoso(trial, shape))
            site.endpoint = site.virtuoso.endpoint
            if trial.store == "proxy":
                site.endpoint = stack.enter_context(Proxy(site.virtuoso, "mu-auth")).endpoint
        yield site
