"""Runs the built program as a user would: once, or as a server that is spoken to over HTTP."""
import http.client
import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from email.message import Message
from json import dumps, loads
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[2]
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|SUMMARY): \w+Sanitizer|:\d+: runtime error: ")
INHERITED = ("PATH", "ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS")

T = TypeVar("T")


def find_binary() -> Path:
    path = Path(os.environ.get("RECONCILER_BINARY", ROOT / "build" / "reconciler")).resolve()
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing: run scripts/build or set RECONCILER_BINARY")
    return path


def clean_environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """Leaves out the caller's settings, such as PORT and MU_SPARQL_ENDPOINT."""
    return {name: os.environ[name] for name in INHERITED if name in os.environ} | dict(extra or {})


def wait_until(condition: Callable[[], T | None], timeout: float = 30, pause: float = 0.01) -> T:
    """Returns the first true value of `condition`, or raises TimeoutError."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {timeout} s")
        time.sleep(pause)
    return value


@dataclass(frozen=True)
class Reply:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()

    @property
    def json(self) -> Any:
        return loads(self.body)


def request(method: str, url: str, body: str | bytes | None = None,
            headers: Mapping[str, str] | None = None, timeout: float = 60) -> Reply:
    """One request on a new connection. Any status is a reply, and redirects are not followed."""
    parts = urlsplit(url)
    target = parts.path + (f"?{parts.query}" if parts.query else "")
    connection = http.client.HTTPConnection(parts.netloc, timeout=timeout)
    try:
        connection.request(method, target, body.encode() if isinstance(body, str) else body,
                           dict(headers or {}))
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


class Server:
    """`reconciler serve` on a free port. Its log, settings and data are kept in `folder`."""

    def __init__(self, binary: Path, folder: Path, arguments: Sequence[object] = (),
                 env: Mapping[str, str] | None = None, config: str | None = None,
                 data: Path | None = None, trust_local: bool = True) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.data = data or folder / "data"
        self.env = clean_environment(env)
        self.command = [str(binary), "serve", "--port", "0", "--data", str(self.data),
                        *map(str, arguments)]
        if trust_local:
            self.command.append("--trust-local")
        if config is not None:
            (folder / "settings.toml").write_text(config)
            self.command += ["--config", str(folder / "settings.toml")]
        self._log_file = folder / "serve.log"
        self._log_file.touch()

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def log(self) -> str:
        """Everything printed so far, over all restarts."""
        return self._log_file.read_text(errors="replace")

    @property
    def pid(self) -> int:
        return self.process.pid

    def start(self, timeout: float = 120) -> None:
        earlier = len(self.log)
        with self._log_file.open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self.env, cwd=self._log_file.parent,
                                            stdin=subprocess.DEVNULL, stdout=log, stderr=log)

        def announced() -> re.Match[str] | None:
            if self.process.poll() is not None:
                raise RuntimeError(f"serve exited with {self.process.returncode}:\n{self.log}")
            return re.search(r"Listening on http://(\S+):(\d+)\D", self.log[earlier:])

        try:
            host, port = wait_until(announced, timeout).groups()
        except TimeoutError:
            self.kill()
            raise
        self.port = int(port)
        self.url = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self, timeout: float = 30) -> int:
        """Sends SIGTERM and returns the exit code."""
        self.process.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(timeout)
        finally:
            self.kill()

    def restart(self) -> None:
        """Stops it if it still runs, and starts it on the same data. The port changes."""
        self.stop()
        self.start()

    def request(self, method: str, path: str, body: str | bytes | None = None, *, json: Any = None,
                headers: Mapping[str, str] | None = None, timeout: float = 60) -> Reply:
        if json is not None:
            body = dumps(json)
            headers = {"Content-Type": "application/json", **(headers or {})}
        return request(method, self.url + path, body, headers, timeout)

    def get(self, path: str, **options: Any) -> Reply:
        return self.request("GET", path, **options)

    def post(self, path: str, body: str | bytes | None = None, **options: Any) -> Reply:
        return self.request("POST", path, body, **options)

    def delete(self, path: str, **options: Any) -> Reply:
        return self.request("DELETE", path, **options)

    def wait_for_job(self, location: str, timeout: float = 60) -> Any:
        """Returns the job at `location` once it has ended, well or not."""
        def ended() -> Any:
            reply = self.get(location)
            if reply.status != 200:
                raise RuntimeError(f"GET {location} gave {reply.status}: {reply.text}")
            return None if reply.json["state"] in ("queued", "running") else reply.json

        return wait_until(ended, timeout, pause=0.02)
