"""What callers without the token, logs and metrics learn of the registry."""
import json
import re
import stat

from tests.e2e.safety.deployment import ok, on_embedded, on_virtuoso
from tests.e2e.safety.people import (GENT, KEY, OTHER_KEY, delta, mandate, number, pair, person,
                                     persons, strangers)
from tests.tools.faults import Faults

REMOTE = {"Host": "reconciler"}
PERSONAL = re.compile(r"710412|71\.04\.12|1971|Proefman|Voorbeeld|Lies|Koen|example\.org|-seat")
# The only numbers that can hold those digits by chance: a port, sizes and times.
MEASURED = re.compile(r"""127\.0\.0\.1:\d{1,5}\b | \b\d{1,5}(\.\d)?\ (bytes|ms)\b
                        | ^Content-Length:\ \d+$ | "seconds_left":[\d.e-]+
                        | (?P<series>^reconciler_\w+_seconds_sum\{.*\})\ [\d.e-]+$""", re.M | re.X)
DEBUG = {"LOG_LEVEL": "debug"}
OPEN = [("POST", "/delta"), ("POST", "/reconciliate"), ("POST", f"/reconciliate/{KEY}"),
        ("GET", "/report"), ("GET", "/jobs"), ("GET", "/jobs/1"), ("GET", "/metrics")]
GUARDED = [("GET", "/jobs/1/plan"), ("POST", "/jobs/1/undo"), ("POST", "/jobs/1/cancel"),
           ("GET", "/merges"), ("GET", "/merges/1"), ("POST", "/merges/1/undo"),
           ("GET", "/resolve?iri=x"), ("DELETE", f"/history?key={KEY}"), ("GET", "/activity"),
           ("GET", "/reviews"), ("GET", "/reviews/1"), ("POST", "/reviews/1/accept"),
           ("POST", "/reviews/1/reject"), ("DELETE", "/reviews/1"), ("GET", "/queue"),
           ("POST", "/queue/retry"), ("GET", "/data"), ("POST", "/data"),
           ("POST", "/reconciliate?retake"), ("POST", "/reconciliate?strategy=selectMajority")]


def registry():
    return strangers() | pair("c", "d", OTHER_KEY)


def personal_data_in(*texts):
    return PERSONAL.findall(MEASURED.sub(r"\g<series> ", "\n".join(texts)))


def test_personal_data_is_told_from_measurements():
    assert not personal_data_in("Store query of 1971 bytes: HTTP 200, 21971 bytes, 1971 ms",
                                'reconciler_store_seconds_sum{kind="query"} 0.0710412')
    for leak in ("born 1971", f"0{KEY}", f"1.{KEY}", f"{KEY} bytes",
                 'reconciler_store_seconds_sum{year="1971"} 0.5'):
        assert personal_data_in(leak), leak


def call_open_routes(site):
    """Returns all that a caller without the token was told."""
    replies = [site.post("/delta", json=delta("a"), headers=REMOTE)]
    for path in f"/reconciliate/{KEY}", f"/reconciliate/{OTHER_KEY}", "/reconciliate":
        for query in "?dry-run", "":
            replies.append(reply := site.post(path + query, headers=REMOTE))
            if location := reply.headers["Location"]:
                site.server.wait_for_job(location)
                replies.append(site.get(location, headers=REMOTE))
    for path in "/report", "/jobs", "/ready", "/metrics":
        replies.append(site.get(path, headers=REMOTE))
    assert not {401, 403, 404} & {reply.status for reply in replies}
    return "\n".join(f"{reply.headers}{reply.text}" for reply in replies)


def test_open_routes_logs_and_metrics_hold_no_personal_data(deploy):
    site = deploy(registry(), env=DEBUG)
    told = call_open_routes(site)
    assert "strangers" in site.get("/reviews").text and persons(site.dump()) == {"a", "b", "c"}
    for path in (f"/merges?key={KEY}", f"/merges?since={KEY}", f"/{KEY}", f"/jobs/{KEY}",
                 "/resolve?iri=http://example.org/d", f"/reconciliate/{KEY}"):
        site.get(path)
    site.post("/delta", '[{"inserts": "Proefmans"')
    site.post("/data", '<a> <b> "Proefmans', headers={"Content-Type": "text/turtle"})
    site.post("/reviews/1/accept", json={"Proefmans": 1})
    site.delete(f"/history?key={OTHER_KEY}")
    assert "debug" in site.server.log.lower()
    assert not personal_data_in(told, site.server.log, site.get("/metrics").text)


@on_virtuoso
def test_a_store_error_that_quotes_the_request_goes_no_further(deploy):
    site = deploy(registry(), env=DEBUG,
                  config="[store]\nattempts = 2\n[journal]\nqueue_attempts = 1")
    for refused in "d-seat", "/a-id", KEY:
        site.proxy.faults = Faults(garble=refused)
        told = call_open_routes(site)
        site.settle()
        assert site.proxy.faults.injected and "HTTP 400" in told + site.server.log
        assert not personal_data_in(told, site.server.log)


@on_virtuoso
def test_a_conflict_is_named_only_to_those_with_the_token(deploy):
    site = deploy(pair(), env=DEBUG)
    site.sweep()
    site.edit(remove=[mandate("b-seat", "a")])
    assert "b-seat" in site.post("/merges/1/undo").text
    assert site.wait(site.start_job("/jobs/1/undo"))["state"] == "failed"
    assert not personal_data_in(site.get("/jobs", headers=REMOTE).text, site.server.log)


@on_embedded
def test_a_dry_run_without_the_token_gives_the_place_of_the_plan(deploy):
    site = deploy(pair())
    answer = ok(site.post(f"/reconciliate/{KEY}?dry-run", headers=REMOTE))
    assert "reconciler token" in answer["message"]
    ok(site.get(answer["plan"], headers=REMOTE), 401)
    token = (site.server.data / "token").read_text().strip()
    plan = site.get(answer["plan"], headers=REMOTE | {"Authorization": f"Bearer {token}"})
    assert json.loads(plan.text)["key"] == KEY
    assert site.dump() == site.before


@on_embedded
def test_without_a_token_every_number_gets_the_same_answer(deploy):
    held = person("c", GENT, OTHER_KEY) | person("d", GENT, OTHER_KEY, "Koen", "Voorbeeld")
    site = deploy(pair() | held)

    def seen(key):
        def timeless(job):
            return {name: value for name, value in job.items()
                    if name not in ("id", "plan", "created", "started", "finished")}

        planned = site.post(f"/reconciliate/{key}?dry-run", headers=REMOTE)
        jobs = [planned.json, ok(site.get(planned.headers["Location"], headers=REMOTE)),
                ok(site.get("/jobs", headers=REMOTE))["jobs"][0]]
        real = site.post(f"/reconciliate/{key}", headers=REMOTE)
        return planned.status, list(map(timeless, jobs)), real.status, real.body

    assert seen(KEY) == seen(OTHER_KEY) == seen(number(999))
    assert ok(site.get("/jobs/2"))["held"] == 1
    assert ok(site.post(f"/reconciliate/{OTHER_KEY}"), 409)["reason"] == "strangers"


@on_virtuoso
def test_without_a_token_asking_about_a_number_moves_no_total(deploy):
    site = deploy(pair() | person("c", GENT, OTHER_KEY)
                  | person("d", GENT, OTHER_KEY, "Koen", "Voorbeeld"))
    ok(site.post(f"/reconciliate/{OTHER_KEY}"), 409)

    def totals():
        return [line for line in site.get("/metrics", headers=REMOTE).text.splitlines()
                if line.startswith("reconciler_") and not line.startswith("reconciler_http_")]

    report, before = ok(site.get("/report", headers=REMOTE)), totals()
    for path in f"{KEY}?dry-run", f"{OTHER_KEY}?dry-run", OTHER_KEY, number(999):
        assert site.post(f"/reconciliate/{path}", headers=REMOTE).status < 300
    assert totals() == before and ok(site.get("/report", headers=REMOTE)) == report


@on_embedded
def test_anonymous_dry_runs_erase_no_plan_of_the_operator_and_a_lost_plan_says_so(deploy):
    site = deploy(pair())

    def dry_run(headers):
        return site.finish(ok(site.post("/reconciliate?dry-run", headers=headers), 202)["id"])

    named, *anonymous = [dry_run(REMOTE if n else {}) for n in range(23)]
    for job in named, anonymous[0], anonymous[-1]:
        assert KEY in site.get(job["plan"]).text
    assert "run it again" in ok(site.get(anonymous[10]["plan"]), 410)["errors"][0]["detail"]
    assert ok(site.get(f"/jobs/{anonymous[10]['id']}"))["merged"] == 1


@on_embedded
def test_all_other_routes_need_the_token_and_none_serves_another_site(deploy):
    site = deploy(registry())
    site.sweep()
    before = site.dump()
    for method, path in GUARDED:
        for headers in REMOTE, REMOTE | {"Authorization": "Bearer wrong"}:
            assert site.server.request(method, path, headers=headers).status == 401, path
    for method, path in OPEN + GUARDED:
        reply = site.server.request(method, path, headers={"Origin": "https://example.com"})
        assert reply.status == 403, path
    assert site.dump() == before and len(site.reviews()) == len(ok(site.get("/jobs"))["jobs"]) == 1


@on_embedded
def test_a_setting_closes_the_open_routes(deploy):
    site = deploy(pair(), config="[server]\nopen_routes = false")
    for method, path in OPEN:
        assert site.server.request(method, path, headers=REMOTE).status == 401, path
    assert site.dump() == site.before


@on_virtuoso
def test_data_files_are_private_whoever_makes_them(deploy, run, tmp_path):
    site = deploy(pair())
    assert run("merge", "--endpoint", site.proxy.endpoint, umask=0).returncode == 0
    for folder in site.server.data, tmp_path / "data":
        assert (folder / "state.db").exists()
        for path in folder, *folder.iterdir():
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path
