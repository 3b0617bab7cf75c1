"""A throwaway Virtuoso on loopback, with the stock result and sort limits and updates allowed.

As a command it loads the given files, prints its endpoint and serves until interrupted.
It needs Debian's virtuoso-opensource-7-bin, or VIRTUOSO_BIN naming the folder of another build.
MAX_ROWS overrides ResultSetMaxRows.
"""
import functools
import os
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

from tests.tools import quads
from tests.tools.program import wait_until
from tests.tools.store import Store, StoreError, serve_files

USER, PASSWORD = "registrar", "made-up-password"

SETTINGS = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
LockFile = virtuoso.lck
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = {folder}
NumberOfBuffers = {buffers}
MaxDirtyBuffers = {dirty_buffers}
MaxQueryMem = 1G
[HTTPServer]
ServerPort = 127.0.0.1:{port}
ServerThreads = 10
MaxClientConnections = 10
[SPARQL]
ResultSetMaxRows = {max_rows}
MaxQueryExecutionTime = 60
"""

# The graphs of a new database are Virtuoso's own: they are neither dumped nor cleared.
SETUP = f"""
GRANT SPARQL_UPDATE TO "SPARQL";
DB.DBA.RDF_DEFAULT_USER_PERMS_SET('nobody', 7);
DB.DBA.USER_CREATE('{USER}', '{PASSWORD}');
GRANT SPARQL_UPDATE TO "{USER}";
CREATE TABLE own_graphs (id IRI_ID_8 PRIMARY KEY);
INSERT INTO own_graphs SELECT DISTINCT G FROM DB.DBA.RDF_QUAD;
CREATE PROCEDURE dump_quads(IN path VARCHAR) {{
  DECLARE env, buffer ANY;
  env := vector(0, 0, 0);
  buffer := string_output();
  string_to_file(path, '', -2);
  FOR (SELECT * FROM (SPARQL define input:storage ""
                      SELECT ?s ?p ?o ?g {{ GRAPH ?g {{ ?s ?p ?o }} }}) AS q
       WHERE iri_to_id("g") NOT IN (SELECT id FROM own_graphs) OPTION (LOOP)) DO {{
    IF (isdouble("o") OR isfloat("o")) -- http_nquad would round them to six digits.
      http(sprintf('<%s> <%s> "%.17g"^^<http://www.w3.org/2001/XMLSchema#%s> <%s> .\\n', "s", "p",
                   "o", either(isdouble("o"), 'double', 'float'), "g"), buffer);
    ELSE
      http_nquad(env, "s", "p", "o", "g", buffer);
    IF (length(buffer) > 8000000) {{
      string_to_file(path, buffer, -1);
      buffer := string_output();
    }}
  }}
  string_to_file(path, buffer, -1);
}};
checkpoint;
"""


class Virtuoso(Store):
    """Runs inside a `with` block. `auth_endpoint` takes USER and PASSWORD as digest credentials.

    A buffer is 8 kB; the default holds about three million quads.
    """

    def __init__(self, max_rows: int | None = None, buffers: int = 20_000) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="virtuoso-")
        self._folder = Path(self._temporary.name)
        # Bound but not listening: the ports stay ours, also while the server is down.
        self._reserved = [_reserve_port(), _reserve_port()]
        port, self._sql_port = (held.getsockname()[1] for held in self._reserved)
        self.endpoint = f"http://127.0.0.1:{port}/sparql"
        self.auth_endpoint = self.endpoint + "-auth"
        (self._folder / "virtuoso.ini").write_text(SETTINGS.format(
            folder=self._folder, port=port, sql_port=self._sql_port, buffers=buffers,
            dirty_buffers=buffers * 3 // 4, max_rows=max_rows or os.environ.get("MAX_ROWS", 10000)))
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Virtuoso":
        try:
            self.start()
            self.sql(SETUP)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        for held in self._reserved:
            held.close()
        self._temporary.cleanup()

    def start(self) -> None:
        """Does nothing if it runs. After a kill it recovers from its log, on the same port."""
        if self._process and self._process.poll() is None:
            return
        (self._folder / "virtuoso.lck").unlink(missing_ok=True)
        log = self._folder / "console.log"
        command = [*_fixed_addresses(), _program("virtuoso-t", "virtuoso-t"), "+foreground"]
        with log.open("wb") as output:
            process = subprocess.Popen(command, cwd=self._folder, stdin=subprocess.DEVNULL,
                                       stdout=output, stderr=output)
        self._process = process

        def online() -> bool:
            if process.poll() is not None:
                raise StoreError(f"Virtuoso did not start:\n{log.read_text()}")
            return b"Server online at" in log.read_bytes()

        wait_until(online, timeout=180, pause=0.05)

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def restart(self) -> None:
        self.kill()
        self.start()

    def sql(self, script: str) -> str:
        command = [_program("isql-vt", "isql"), f"127.0.0.1:{self._sql_port}", "dba", "dba",
                   "VERBOSE=OFF", "BANNER=OFF"]
        result = subprocess.run(command, input=script + "\n", text=True, errors="replace",
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if result.returncode != 0 or "*** Error" in result.stdout:
            raise StoreError(result.stdout)
        return result.stdout

    def load(self, source: quads.Source) -> None:
        """Triples of the default graph end up in <urn:x-default>."""
        file = self._folder / f"{uuid.uuid4()}.nq"
        file.write_bytes(quads.as_nquads(source))
        output = self.sql(f"""
            ld_add('{file}', 'urn:x-default');
            rdf_loader_run();
            checkpoint;
            SELECT concat('refused: ', ll_error) FROM DB.DBA.LOAD_LIST
              WHERE ll_file = '{file}' AND ll_error IS NOT NULL;""")
        file.unlink()
        if "refused: " in output:
            raise StoreError(output)

    def clear(self) -> None:
        self.sql("""
            log_enable(3);
            DELETE FROM DB.DBA.RDF_QUAD WHERE G NOT IN (SELECT id FROM own_graphs);""")

    def dump(self) -> set[quads.Quad]:
        file = self._folder / "dump.nq"
        self.sql(f"dump_quads('{file}');")
        return quads.read(file)


def _reserve_port() -> socket.socket:
    held = socket.socket()
    held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    held.bind(("127.0.0.1", 0))
    return held


def _program(debian_name: str, upstream_name: str) -> str:
    folder = os.environ.get("VIRTUOSO_BIN")
    return f"{folder}/{upstream_name}" if folder else debian_name


@functools.cache
def _fixed_addresses() -> list[str]:
    """With address randomisation about one start in three stays four times slower.

    Some containers do not allow turning it off.
    """
    prefix = ["setarch", "-R"]
    return prefix if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0 else []


if __name__ == "__main__":
    serve_files(Virtuoso, __doc__)
