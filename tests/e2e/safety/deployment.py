"""The service with its store, as an operator sees them."""
import contextlib
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.e2e.safety.people import iri
from tests.tools import quads
from tests.tools.faults import Faults
from tests.tools.program import wait_until
from tests.tools.sparql_syntax import data_update

ROUNDS = int(os.environ.get("SAFETY_ROUNDS", 2))
SEED = int(os.environ.get("SAFETY_SEED", 1))

# For tests that need a proxy, or must delete from the store.
on_virtuoso = pytest.mark.parametrize("deploy", ["virtuoso"], indirect=True)
# For tests of what does not depend on the store.
on_embedded = pytest.mark.parametrize("deploy", ["embedded"], indirect=True)


def ok(reply, status=200):
    assert reply.status == status, reply.text
    return reply.json if reply.body else None


def refusal(reply, status=409):
    return ok(reply, status)["errors"][0]["detail"]


class Deployment:
    """`proxy` stands in front of Virtuoso; with the embedded store it is None."""

    def __init__(self, server, proxy):
        self.server, self.proxy = server, proxy
        self.get, self.post, self.delete = server.get, server.post, server.delete
        self.flags = ["--data", server.data, *(["--endpoint", proxy.endpoint] if proxy else [])]
        self.before = self.dump()

    def dump(self):
        return self.proxy.dump() if self.proxy else quads.parse(self.get("/data").body)

    def edit(self, add=(), remove=()):
        """Writes as another program would. Only the embedded store sends a delta for it."""
        for quad in remove:
            self.proxy.store.update(data_update("DELETE", [quad]))
        if add and self.proxy:
            self.proxy.store.update(data_update("INSERT", list(add)))
        elif add:
            reply = self.post("/data", quads.to_text(add),
                              headers={"Content-Type": "application/n-quads"})
            assert reply.status in (200, 202), reply.text
            self.settle()

    def delete_resource(self, name):
        self.edit(remove=[quad for quad in self.dump() if iri(name) in (quad[0], quad[2])])

    def metric(self, name):
        return float(re.search(rf"^{name} (.*)", self.get("/metrics").text, re.MULTILINE)[1])

    def start_job(self, path):
        return ok(self.post(path), 202)["id"]

    def wait(self, job):
        return self.server.wait_for_job(f"/jobs/{job}", timeout=300)

    def finish(self, job):
        ended = self.wait(job)
        assert (ended["state"], ended["failed"]) == ("done", 0), ended
        return ended

    def sweep(self, query=""):
        return self.finish(self.start_job(f"/reconciliate{query}"))

    def undo(self, job, query=""):
        return self.finish(self.start_job(f"/jobs/{job['id']}/undo{query}"))

    def merge(self, key):
        """Returns the journal's entry."""
        ok(self.post(f"/reconciliate/{key}"), 204)
        return self.merges(f"?key={key}")[0]

    def merges(self, query=""):
        return ok(self.get(f"/merges{query}"))["merges"]

    def reviews(self, query=""):
        return ok(self.get(f"/reviews{query}"))["reviews"]

    def settle(self):
        wait_until(lambda: ok(self.get("/queue"))["waiting"] == 0, timeout=120)

    def kill_at(self, is_moment, when="before"):
        """Kills the service at the first request that fits. The store still gets that request."""
        def hook(request):
            if is_moment(request):
                self.proxy.faults = Faults()
                self.server.kill()

        self.proxy.faults = Faults(**{when: hook})

    def state(self, query):
        """Asks a copy of a stopped service's journal: opening the real one would repair it."""
        with tempfile.TemporaryDirectory() as folder:
            for file in self.server.data.glob("state.db*"):
                shutil.copy(file, folder)
            with contextlib.closing(sqlite3.connect(Path(folder, "state.db"))) as database:
                return database.execute(query).fetchall()

    def phase(self):
        """Where the kill landed."""
        pending = self.state("SELECT status FROM entries WHERE status IN ('adding', 'removing')")
        if pending:
            return pending[0][0]
        unfinished = self.state("SELECT 1 FROM jobs WHERE status IN ('queued', 'running')")
        return "reading" if unfinished else "idle"

    def delete_journal(self):
        self.delete_database("state.db")

    def delete_database(self, name):
        for file in self.server.data.glob(f"{name}*"):
            file.unlink()
        subprocess.run([self.server.command[0], "adopt", *self.flags], check=True,
                       capture_output=True, env=self.server.env)


def inserts(request):
    return request.is_update and "INSERT" in request.text


def deletes(request):
    return request.is_update and "DELETE" in request.text
