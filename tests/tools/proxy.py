"""A proxy in front of a store, which records requests and injects faults.

The flavours "mu-auth" and "sparql-parser" act as the authorization proxies of a semantic.works
stack do: form posts with sudo only, JSON only, no header of the store, strict syntax, and updates
turned into plain quads. "mu-auth" also takes the time that the real one does, which grows with the
square of a request's size, and finishes an update whose connection it has closed. "transparent"
passes requests and replies on as they are.

As a command it prints its endpoint and serves until interrupted.
"""
import argparse
import http.client
import json
import random
import re
import socket
import ssl
import sys
import threading
import time
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from tests.tools import program, proxy_updates
from tests.tools.faults import Faults, Request
from tests.tools.program import Reply
from tests.tools.quads import Quad, Source
from tests.tools.sparql_syntax import (Operation, Unsupported, parse_update, spelt_out,
                                       split_prologue, tokenize)
from tests.tools.store import FORM, RESULTS_JSON, Store, StoreError, announce_and_wait
from tests.tools.virtuoso import Virtuoso

FLAVOURS = {"mu-auth": proxy_updates.mu_auth, "sparql-parser": proxy_updates.sparql_parser,
            "transparent": proxy_updates.transparent}
HOP_HEADERS = {"connection", "content-length", "expect", "host", "keep-alive", "transfer-encoding"}
UPDATE = re.compile(r"\s*(PREFIX\s+\S*\s*<[^>]*>\s*)*(INSERT|DELETE|WITH|CLEAR|DROP)\b", re.I)


def mu_auth_seconds(size: int) -> float:
    """As measured on two cores."""
    return 0.011 * size / 1000 + 0.0004 * (size / 1000) ** 2


class Proxy(Store):
    """Runs inside a `with` block. `faults` may be replaced, and `requests` cleared, at any time.

    `load`, `clear` and `dump` go straight to the store, and are not recorded.
    """

    def __init__(self, store: Store, flavour: str = "transparent",
                 faults: Faults | None = None, tls: ssl.SSLContext | None = None) -> None:
        self.store, self.flavour, self.faults = store, flavour, faults or Faults()
        self.requests: list[Request] = []
        self.held_back: list[Request] = []
        self.under_way: set[int] = set()  # The calls whose update has not ended.
        self.prologues: set[str] = set()  # mu-authorization keeps each for ever.
        self._split = FLAVOURS[flavour]
        self._lock = threading.Lock()
        self._server = _Server(self)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.endpoint = f"http{'s' * bool(tls)}://127.0.0.1:{self._server.server_port}/sparql"

    def __enter__(self) -> "Proxy":
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def updates(self) -> list[Request]:
        return [request for request in self.requests if request.is_update]

    def load(self, source: Source) -> None:
        self.store.load(source)

    def clear(self) -> None:
        self.store.clear()

    def dump(self) -> set[Quad]:
        return self.store.dump()

    def land(self) -> None:
        """Lets the store have the updates that were held back."""
        while self.held_back:
            self._apply(parse_update(self.held_back.pop(0).text))

    def handle(self, call: "_Call") -> None:
        faults = self.faults
        with self._lock:
            request = self._record(call)
            if request.is_update:
                self.under_way.add(id(call))
            dice = faults.dice(request)
            if fault := faults.choose(request, dice):
                faults.injected[fault] += 1
        if faults.before:
            faults.before(request)
        if fault == "delay":
            time.sleep(faults.delay_seconds)
        if self.flavour == "mu-auth":
            self._parse_slowly(call, mu_auth_seconds(request.size) * faults.slowdown, faults)
        if fault == "hold_back":
            self.held_back.append(request)
            reply = _reply(faults.late_answer, "late") if faults.late_answer else None
        else:
            reply = None if fault == "drop" else self._answer(call, request, fault, dice)
        self.under_way.discard(id(call))
        if faults.after:
            faults.after(request)
        call.close_connection |= not reply or fault == "cut"
        if reply:
            call.send(reply, cut=fault == "cut")

    @staticmethod
    def _parse_slowly(call: "_Call", seconds: float, faults: Faults) -> None:
        time.sleep(min(seconds, faults.connection_seconds))
        if seconds > faults.connection_seconds:
            call.connection.shutdown(socket.SHUT_RDWR)
            time.sleep(seconds - faults.connection_seconds)

    def _record(self, call: "_Call") -> Request:
        fields = call.fields()
        text = fields.get("update", fields.get("query", ""))
        is_update = "update" in fields or UPDATE.match(text)
        prologue, rest = split_prologue(text)
        self.prologues.add(prologue)
        earlier = next((r.update_number for r in reversed(self.requests) if r.is_update), 0)
        self.requests.append(Request(len(self.requests) + 1, earlier + 1 if is_update else 0,
                                     call.client_address[1], call.headers, spelt_out(text),
                                     len(rest)))
        return self.requests[-1]

    def _answer(self, call: "_Call", request: Request, fault: str | None,
                dice: random.Random) -> Reply:
        try:
            if fault == "half_apply":
                self._apply(proxy_updates.truncated(parse_update(request.text), dice.random()))
            if fault in ("half_apply", "refuse", "error"):
                return _reply(dice.choice((500, 502, 503)) if fault == "error" else 500, fault)
            if fault == "too_large":
                return _reply(413, fault)
            if fault == "garble":
                return program.request("POST", self.store.endpoint,
                                       urlencode({"query": request.text + " }"}),
                                       {"Content-Type": FORM})
            if self.flavour == "transparent":
                return program.request(call.command, urljoin(self.store.endpoint, call.path),
                                       call.body, _end_to_end(call.headers), timeout=300)
            return self._authorize(call, request)
        except Unsupported as error:
            return _reply(400, str(error))
        except (StoreError, OSError, http.client.HTTPException, json.JSONDecodeError) as error:
            return _reply(500, str(error))

    def _authorize(self, call: "_Call", request: Request) -> Reply:
        headers = request.headers
        if call.command != "POST" or headers.get_content_type() != FORM or not call.body:
            return _reply(400, "send a form-encoded POST with Content-Length")
        if "mu-auth-sudo" not in headers and headers["mu-auth-allowed-groups"] != "sudo":
            return _reply(403, "mu-auth-sudo is missing")
        text = request.text.replace("\r", "") if self.flavour == "mu-auth" else request.text
        if not request.is_update:
            tokenize(text)
            return _reply(200, self.store.send("query", text).body, RESULTS_JSON)
        self._apply(parse_update(text))
        if self.flavour == "mu-auth":  # It fails on a malformed trail, and only after the write.
            json.loads(headers.get("mu-call-id-trail", "[]"))
        return _reply(200, "null", RESULTS_JSON)

    def _apply(self, operations: list[Operation]) -> None:
        for update in self._split(operations, self.store):
            self.store.update(update)


def _reply(status: int, body: str | bytes, media_type: str = "text/plain") -> Reply:
    headers = Message()
    headers["Content-Type"] = media_type
    return Reply(status, headers, body.encode() if isinstance(body, str) else body)


def _end_to_end(headers: Message) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower() not in HOP_HEADERS}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, proxy: Proxy) -> None:
        super().__init__(("127.0.0.1", 0), _Call)
        self.proxy = proxy

    def handle_error(self, request: Any, client_address: Any) -> None:
        # Callers are killed on purpose.
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


class _Call(BaseHTTPRequestHandler):
    server: _Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        self.body = self.rfile.read(length)
        if len(self.body) == length:
            self.server.proxy.handle(self)

    do_GET = do_POST

    def do_HEAD(self) -> None:
        self.send(_reply(200, ""), cut=False)

    def fields(self) -> dict[str, str]:
        text, media_type = self.body.decode(errors="replace"), self.headers.get_content_type()
        if media_type.startswith("application/sparql-"):
            return {media_type.removeprefix("application/sparql-"): text}
        return dict(parse_qsl(text or urlsplit(self.path).query))

    def send(self, reply: Reply, cut: bool) -> None:
        if cut and not reply.body:
            return
        self.send_response_only(reply.status)
        for name, value in _end_to_end(reply.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(reply.body)))
        self.end_headers()
        self.wfile.write(reply.body[:len(reply.body) // 2] if cut else reply.body)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flavour", choices=FLAVOURS)
    parser.add_argument("files", nargs="*", type=Path, help="loaded into a throwaway Virtuoso")
    options = parser.parse_args()
    with Virtuoso() as store, Proxy(store, options.flavour) as proxy:
        for file in options.files:
            proxy.load(file)
        announce_and_wait(proxy.endpoint)


if __name__ == "__main__":
    main()
