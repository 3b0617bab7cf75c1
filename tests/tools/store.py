"""What every SPARQL store in the tests offers."""
import argparse
import signal
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from tests.tools.program import Reply, request
from tests.tools.quads import Quad, Source

FORM = "application/x-www-form-urlencoded"
RESULTS_JSON = "application/sparql-results+json"


class StoreError(RuntimeError):
    pass


class Store(ABC):
    endpoint: str

    @abstractmethod
    def load(self, source: Source) -> None:
        """Adds an RDF file or a collection of quads."""

    @abstractmethod
    def clear(self) -> None:
        """Removes all that was loaded or written."""

    @abstractmethod
    def dump(self) -> set[Quad]:
        """Every quad, in the store's spelling: compare it with a dump, not with a loaded file."""

    def select(self, query: str) -> list[dict[str, Any]]:
        """The bindings, as in SPARQL JSON results."""
        return list(self.send("query", query).json["results"]["bindings"])

    def update(self, update: str) -> None:
        self.send("update", update)

    def send(self, field: str, text: str) -> Reply:
        headers = {"Content-Type": FORM, "Accept": RESULTS_JSON, "mu-auth-sudo": "true"}
        return checked(request("POST", self.endpoint, urlencode({field: text}), headers, 300))


def checked(reply: Reply) -> Reply:
    if reply.status >= 300:
        raise StoreError(f"the store answered {reply.status}: {reply.body[:500]!r}")
    return reply


def announce_and_wait(endpoint: str) -> None:
    """For a tool run as a command: prints its endpoint and returns on Ctrl-C or SIGTERM."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        print(endpoint, flush=True)
        signal.pause()
    except KeyboardInterrupt:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Let the cleanup finish.


def serve_files(start: Callable[[], AbstractContextManager[Store]], description: str) -> None:
    """The command line of a store."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("files", nargs="*", type=Path)
    files = parser.parse_args().files
    with start() as store:
        for file in files:
            store.load(file)
        announce_and_wait(store.endpoint)
