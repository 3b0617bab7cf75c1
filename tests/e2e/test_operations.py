"""What an operator watches: readiness, metrics, logs, progress, and the API's description."""
import json
import os
import pty
import re
import threading

import jsonschema

from tests.tools.faults import Faults
from tests.tools.make_persons import write_persons
from tests.tools.program import ROOT, wait_until

EXAMPLE = ROOT / "examples" / "registry.trig"
LIES = "71041212465"
STRANGERS = "58113006242"


def sweep(server, **options):
    return server.wait_for_job(server.post("/reconciliate", **options).headers["Location"])


def metrics_of(server):
    samples = re.findall(r"^([^#\s]\S*) (\S+)$", server.get("/metrics").text, re.M)
    return {name: float(value) for name, value in samples}


def test_ready_follows_the_store_and_health_does_not(serve, virtuoso, proxy):
    faults = Faults()
    server = serve("--endpoint", proxy(virtuoso, faults=faults).endpoint)
    assert server.get("/ready").json == {"status": "ready", "checks": ["journal", "store"]}
    faults.drop = 1
    refusal = server.get("/ready")
    assert refusal.status == 503 and "Not ready: store" in refusal.text
    assert server.get("/health").status == 200
    faults.drop = 0
    assert server.get("/ready").status == 200


def test_metrics_count_real_work_and_are_all_in_the_manual(serve, virtuoso, proxy):
    virtuoso.load(EXAMPLE)
    store = proxy(virtuoso, faults=Faults(refuse="koen-2"))
    server = serve("--endpoint", store.endpoint, config="[store]\nattempts = 1")
    server.post(f"/reconciliate/{LIES}?dry-run")
    sweep(server)
    metrics = metrics_of(server)
    totals = [metrics[f"reconciler_{name}_total"] for name in ("merges", "holds", "failures")]
    assert totals == [3, 2, 1]
    assert metrics['reconciler_store_seconds_count{kind="update"}'] == len(store.updates)
    assert metrics["reconciler_queue_depth"] == 0

    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    families = re.findall(r"^# TYPE (\S+)", server.get("/metrics").text, re.M)
    assert [name for name in families if f"`{name}`" not in manual] == []


def test_the_queue_depth_shows_deltas_that_wait_for_the_store(serve, virtuoso, proxy):
    faults = Faults(drop=1)
    server = serve("--endpoint", proxy(virtuoso, faults=faults).endpoint)
    inserts = [{"s": f"urn:person:{n}", "p": "http://www.w3.org/ns/adms#identifier", "o": "urn:id"}
               for n in range(3)]
    assert server.post("/delta", json={"delta": {"inserts": inserts}}).status == 202
    wait_until(lambda: metrics_of(server).get("reconciler_queue_depth") == 3)
    faults.drop = 0
    wait_until(lambda: metrics_of(server)["reconciler_queue_depth"] == 0)


def test_a_jobs_log_lines_have_the_call_that_started_it(serve):
    server = serve("--load", EXAMPLE, env={"RECONCILER_LOG_FORMAT": "json"})
    sweep(server, headers={"mu-call-id": "call-7"})
    server.stop()
    lines = [json.loads(line) for line in server.log.splitlines()]
    assert [line["call_id"] for line in lines if "Job 1" in line["message"]] == ["call-7"] * 2


def test_a_running_job_tells_the_time_left(serve, virtuoso, proxy, tmp_path):
    virtuoso.load(write_persons(tmp_path / "persons.nq", 600))
    seen = threading.Event()

    def wait_in_a_later_batch(_):
        job = server.get("/jobs/1").json
        if job["progress"]["done"] > 0:
            seen.wait(30)

    store = proxy(virtuoso, faults=Faults(before=wait_in_a_later_batch))
    server = serve("--endpoint", store.endpoint)
    server.post("/reconciliate")
    job = wait_until(lambda: "seconds_left" in (job := server.get("/jobs/1").json) and job)
    seen.set()
    assert job["state"] == "running" and job["seconds_left"] >= 0
    assert 0 < job["progress"]["done"] < job["progress"]["total"]
    assert "seconds_left" not in server.wait_for_job("/jobs/1")


def test_the_progress_bar_is_only_for_a_terminal(run, virtuoso, proxy):
    virtuoso.load(EXAMPLE)
    slow = proxy(virtuoso, faults=Faults(delay=1, delay_seconds=0.1))
    command = ["merge", "--endpoint", slow.endpoint, "--dry-run"]
    screen, terminal = pty.openpty()
    result = run(*command, stderr=terminal)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"\rJob 1 \[#{24}\] 100%  0:00 left", shown)
    assert shown.endswith("\r\x1b[K\r"), "the bar must be wiped"
    assert "4 merged" in result.stdout and "\x1b" not in result.stdout
    assert "%" not in run(*command).stderr


def as_json_schema(part):
    """JSON Schema spells OpenAPI's `nullable` as a second type."""
    return part | {"type": [part["type"], "null"]} if part.get("nullable") else part


def test_answers_fit_their_schemas(serve):
    server = serve("--load", EXAMPLE)
    document = json.loads(server.get("/openapi.json").text, object_hook=as_json_schema)

    def call(method, route, query="", headers=None, body=None, **path):
        reply = server.request(method, route.format(**path) + query, body, headers=headers)
        described = document["paths"][route][method.lower()]["responses"][str(reply.status)]
        if "$ref" in described:
            described = document["components"]["responses"][described["$ref"].split("/")[-1]]
        schema = described["content"][reply.headers.get_content_type()]["schema"]
        validator = jsonschema.Draft4Validator(schema | {"components": document["components"]})
        for answer in reply.text.splitlines():
            validator.validate(json.loads(answer))
        return json.loads(reply.text.splitlines()[0])

    server.wait_for_job("/jobs/" + call("POST", "/reconciliate", "?dry-run")["id"])
    call("POST", "/reconciliate/{rrn}", "?dry-run", rrn=LIES)
    call("POST", "/reconciliate/{rrn}", "?dry-run", {"Host": "stack"}, rrn=LIES)
    call("POST", "/reconciliate/{rrn}", "?dry-run", rrn="12")
    review = call("POST", "/reconciliate/{rrn}", rrn=STRANGERS)["review"]
    job = sweep(server)["id"]
    for route in ("/report", "/queue", "/jobs", "/reviews", "/activity", "/ready", "/store"):
        call("GET", route)
    call("POST", "/graph-names", body=b'["http://data.example.org/graphs/gent"]')
    call("GET", "/jobs/{id}", id=job)
    call("GET", "/jobs/{id}/plan", id=job)
    call("GET", "/resolve", "?iri=http://data.example.org/id/lies-2")
    call("POST", "/reviews/{id}/accept", "?dry-run", id=review)
    call("POST", "/reviews/{id}/reject", id=review)
    merge = call("GET", "/merges")["merges"][0]["id"]
    call("GET", "/merges/{id}", id=merge)
    call("POST", "/merges/{id}/undo", id=merge)
    server.wait_for_job("/jobs/" + call("POST", "/jobs/{id}/undo", id=job)["id"])
    call("GET", "/jobs")
    customers = (EXAMPLE.parent / "customers.csv").read_bytes()
    call("POST", "/api/v0/dedupe", "?duplicates=fuzzy&preview=5", body=customers)
    call("POST", "/sources", body=customers)
    call("GET", "/single-view")
    call("POST", "/lookup", body=b"".join(customers.splitlines(keepends=True)[:2]))
    call("DELETE", "/history", f"?key={LIES}")
