"""What large requests and slow readers may cost the service."""
import contextlib
import gzip
import json
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.tools.single_view import people

ZIPPED = {"Content-Encoding": "gzip"}


def dense_delta(size):
    """As many values as fit, each of which a parser might keep."""
    return b'[{"inserts":[],"deletes":[' + b"0," * (size // 2 - 20) + b"0]}]"


def test_small_zipped_deltas_do_not_take_a_gigabyte(serve):
    server = serve(trust_local=False)
    body = gzip.compress(dense_delta(64 << 20))
    with ThreadPoolExecutor(16) as senders:
        replies = senders.map(lambda _: server.post("/delta", body, headers=ZIPPED), range(16))
        statuses = {reply.status for reply in replies}
    assert statuses in ({204}, {204, 503})
    if "libasan" in (maps := Path(f"/proc/{server.pid}/maps").read_text()) or "libtsan" in maps:
        pytest.skip("a sanitizer takes memory of its own")
    peak = re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{server.pid}/status").read_text())
    assert int(peak[1]) * 1024 < 1e9


def test_sources_that_cannot_be_held_are_refused_whole(serve):
    server = serve(config="[server]\nimport_memory_mb = 1")
    rows = [json.dumps({"id": str(number), "name": "Proefmans"}) for number in range(3000)]
    refused = server.post("/sources", "\n".join(rows))
    assert refused.status == 413 and "server.import_memory_mb" in refused.text
    assert server.post("/sources", "\n".join(rows[:50])).json["added"] == 50


@pytest.mark.parametrize("path, columns, rows", [
    ("/sources", 40, 300), ("/api/v0/dedupe?duplicates=fuzzy", 40, 500),
    ("/api/v0/dedupe", 1, 20_000)])
def test_a_small_zipped_table_counts_for_its_rows_and_values(serve, path, columns, rows):
    def table(count):
        lines = [f"{row}" + ",x" * columns for row in range(count)]
        header = "id" + "".join(f",c{column}" for column in range(columns))
        return gzip.compress("\n".join([header, *lines]).encode())

    server = serve(config="[server]\nimport_memory_mb = 1")
    refused = server.post(path, table(rows))
    assert refused.status == 413 and "server.import_memory_mb" in refused.text
    assert server.post(path, table(rows // 50)).status == 200


def test_what_learning_takes_counts_for_a_small_table_too(serve):
    server = serve(config="[server]\nimport_memory_mb = 20")
    refused = server.post("/sources", json=people(3000))
    assert refused.status == 413 and "server.import_memory_mb" in refused.text


def test_a_deletion_succeeds_only_once_its_bytes_are_gone(serve):
    server = serve()
    server.post("/sources", "id,name\n1,Proefmans\n2,Voorbeeld\n")
    with contextlib.closing(sqlite3.connect(server.data / "single-view.db")) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM sources")
        refused = server.delete("/sources/1")
        assert refused.status == 503 and "Repeat the request" in refused.text
    assert server.delete("/sources/1").status == 404
    assert not any(b"Proefmans" in path.read_bytes() for path in server.data.glob("*.db*"))
