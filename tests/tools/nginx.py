"""A real nginx on a free loopback port."""
import shutil
import socket
import subprocess
from pathlib import Path

from tests.tools.program import wait_until


class Nginx:
    """Its `url` is known before it starts, so that the service behind it can be told."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.process: subprocess.Popen[bytes] | None = None
        # Bound but not listening: that keeps the port from others, and lets nginx have it.
        self._reservation = socket.socket()
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind(("127.0.0.1", 0))
        self.port = self._reservation.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self) -> "Nginx":
        return self

    def __exit__(self, *_: object) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        self._reservation.close()

    def start(self, locations: str) -> None:
        temporary = " ".join(f"{kind}_temp_path {kind};"
                             for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.folder / "nginx.conf").write_text(f"""
            daemon off; master_process off; pid pid; error_log stderr; events {{}}
            http {{ access_log off; {temporary}
                    server {{ listen 127.0.0.1:{self.port}; {locations} }} }}""")
        program = shutil.which("nginx") or "/usr/sbin/nginx"
        self.process = subprocess.Popen([program, "-p", self.folder, "-c", "nginx.conf",
                                         "-e", "stderr"])
        wait_until(self._is_listening)

    def _is_listening(self) -> bool:
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0
