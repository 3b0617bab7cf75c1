"""A throwaway Oxigraph, the second engine: it shows that nothing depends on Virtuoso.

As a command it loads the given files, prints its endpoint and serves until interrupted.
"""
import subprocess
from pathlib import Path

from tests.tools import quads
from tests.tools.program import request
from tests.tools.store import Store, StoreError, checked, serve_files


class Oxigraph(Store):
    """Runs inside a `with` block."""

    def __enter__(self) -> "Oxigraph":
        self._process = subprocess.Popen(["node", Path(__file__).with_name("oxigraph_server.js")],
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        assert self._process.stdout
        port = self._process.stdout.readline().strip()
        if not port:
            raise StoreError("Oxigraph did not start: has `npm ci` been run?")
        self.endpoint = f"http://127.0.0.1:{port}/sparql"
        self._data = f"http://127.0.0.1:{port}/data"
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.communicate()

    def load(self, source: quads.Source) -> None:
        checked(request("POST", self._data, quads.as_nquads(source), timeout=300))

    def clear(self) -> None:
        self.update("DROP ALL")

    def dump(self) -> set[quads.Quad]:
        return quads.parse(checked(request("GET", self._data)).body)


if __name__ == "__main__":
    serve_files(Oxigraph, __doc__)
