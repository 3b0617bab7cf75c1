"""Fixtures for the tests that drive the program as a user does."""
import subprocess

import pytest

from tests.tools.program import SANITIZER_REPORT, Server, clean_environment, find_binary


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

    def start_server(*arguments, env=None, config=None, data=None):
        server = Server(binary, tmp_path / f"server{len(servers)}", arguments, env, config, data)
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
