"""What surrounds the service in a real stack, for the browser tests.

Virtuoso stands behind the stand-in for mu-authorization, and nginx serves under a path prefix.
Each line of input is a JSON list of a method of `Stack` and its arguments, and gets a JSON line.
"""
import json
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.tools.faults import Faults, Request
from tests.tools.nginx import Nginx
from tests.tools.proxy import Proxy
from tests.tools.virtuoso import Virtuoso


class Stack:
    def __init__(self, parts: ExitStack) -> None:
        self.parts = parts
        self.proxy = parts.enter_context(Proxy(parts.enter_context(Virtuoso()), "mu-auth"))

    def new_folder(self) -> Path:
        return Path(self.parts.enter_context(tempfile.TemporaryDirectory()))

    def reset(self, trig: str) -> dict[str, str]:
        """Gives the store's endpoint, and the address that the service will have."""
        file = self.new_folder() / "given.trig"
        file.write_text(trig)
        self.come_back()
        self.proxy.clear()
        self.proxy.load(file)
        self.nginx = self.parts.enter_context(Nginx(self.new_folder() / "nginx"))
        return {"endpoint": self.proxy.endpoint, "url": f"{self.nginx.url}/register"}

    def serve(self, service: str) -> None:
        self.nginx.start(f"location /register/ {{ proxy_pass {service}/; }}")

    def go_away(self, after: int = 0) -> None:
        """The store answers so many more requests, and then none."""
        last = len(self.proxy.requests) + after

        def count(_: Request) -> None:
            faults.drop = len(self.proxy.requests) >= last

        faults = self.proxy.faults = Faults(drop=after == 0, before=count)

    def come_back(self) -> None:
        self.proxy.faults = Faults()

    def update(self, sparql: str) -> None:
        self.proxy.store.update(sparql)

    def quads(self) -> list[str]:
        return sorted(map(str, self.proxy.dump()))


def main() -> None:
    with ExitStack() as parts:
        stack = Stack(parts)
        for line in sys.stdin:
            method, *arguments = json.loads(line)
            print(json.dumps(getattr(stack, method)(*arguments)), flush=True)


if __name__ == "__main__":
    main()
