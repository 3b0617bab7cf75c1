"""Fixtures for the tests that drive the program as a user does."""
import contextlib
import itertools
import subprocess

import pytest

from tests.tools import quads, sweeps
from tests.tools.oxigraph import Oxigraph
from tests.tools.program import SANITIZER_REPORT, Server, clean_environment, find_binary
from tests.tools.proxy import Proxy
from tests.tools.virtuoso import Virtuoso


@pytest.fixture(scope="session")
def binary():
    return find_binary()


@pytest.fixture
def run(binary, tmp_path):
    """run("merge", file, input=..., env={...}) runs in `tmp_path` and returns a CompletedProcess.

    Other options are those of subprocess.run; `text=False` gives bytes.
    """
    def run_program(*arguments, env=None, **options):
        defaults = {"cwd": tmp_path, "text": True, "timeout": 120,
                    "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        result = subprocess.run([binary, *map(str, arguments)], env=clean_environment(env),
                                **(defaults | options))
        assert not SANITIZER_REPORT.search(str(result.stderr)), result.stderr
        return result

    return run_program


@pytest.fixture
def serve(binary, tmp_path):
    """serve("--load", file, env={...}, config="TOML text", data=folder) returns a live Server."""
    servers = []

    def start_server(*arguments, env=None, config=None, data=None, trust_local=True):
        server = Server(binary, tmp_path / f"server{len(servers)}", arguments, env, config, data,
                        trust_local)
        server.start()
        servers.append(server)
        return server

    yield start_server
    try:
        for server in servers:
            server.stop()
    finally:
        for server in servers:
            server.kill()
            print(server.log)
    for server in servers:
        assert not SANITIZER_REPORT.search(server.log), server.log


@pytest.fixture(scope="session")
def session_virtuoso():
    with Virtuoso() as store:
        yield store


@pytest.fixture(scope="session")
def session_oxigraph():
    with Oxigraph() as store:
        yield store


@pytest.fixture
def virtuoso(session_virtuoso):
    """An empty Virtuoso. A test may kill it."""
    session_virtuoso.start()
    session_virtuoso.clear()
    return session_virtuoso


@pytest.fixture
def oxigraph(session_oxigraph):
    """An empty Oxigraph."""
    session_oxigraph.clear()
    return session_oxigraph


@pytest.fixture
def proxy():
    """proxy(store, "mu-auth", Faults(drop=0.1)) returns a live Proxy; by default transparent."""
    with contextlib.ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(Proxy(*arguments, **options))


@pytest.fixture(params=["virtuoso", "oxigraph", "mu-auth", "sparql-parser"])
def store(request, proxy):
    """Each empty SPARQL store in turn; the proxies stand in front of Virtuoso.

    Choose some with @pytest.mark.parametrize("store", ["virtuoso"], indirect=True).
    """
    if request.param in ("virtuoso", "oxigraph"):
        return request.getfixturevalue(request.param)
    return proxy(request.getfixturevalue("virtuoso"), request.param)


@pytest.fixture(params=["file", "embedded", "virtuoso", "oxigraph", "mu-auth", "sparql-parser"])
def swept(request, run, serve, proxy, tmp_path):
    """swept(file or quads, strategy, "TOML text") sweeps that data, in each way in turn."""
    way, numbers = request.param, itertools.count()

    def sweep_data(source, strategy="selectFirst", config=""):
        file = tmp_path / f"input{next(numbers)}.nq"
        file.write_bytes(quads.as_nquads(source))
        settings = file.with_suffix(".toml")
        settings.write_text(f"{config}\n[merge]\nstrategy = '{strategy}'\n")
        if way == "file":
            return sweeps.sweep_file(run, file, settings)
        if way == "embedded":
            return sweeps.sweep_embedded(serve, file, settings)
        store = request.getfixturevalue("oxigraph" if way == "oxigraph" else "virtuoso")
        store.clear()
        front = store if way in ("virtuoso", "oxigraph") else proxy(store, way)
        return sweeps.sweep_endpoint(run, front, file, settings)

    return sweep_data
