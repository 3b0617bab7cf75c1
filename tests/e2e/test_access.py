"""Tokens, roles and the link that signs in."""
import hashlib
import os
import pty
import re
import subprocess

import pytest

from tests.tools.program import ROOT, clean_environment, request

ROLES = ["viewer", "clerk", "admin"]


@pytest.fixture
def add_token(run):
    """add_token(server, name, role) returns the headers with which that person calls."""
    def add(server, name, role):
        printed = run("token", "add", name, "--role", role, "--data", server.data)
        assert re.fullmatch(r"[0-9a-f]{64}\n", printed.stdout), printed.stderr
        return {"Authorization": f"Bearer {printed.stdout.strip()}"}

    return add


def table_of_the_manual():
    manual = (ROOT / "docs" / "access.md").read_text()
    table = re.search(r"^\| Least role \|.*\n.*\n((?:\|.*\n)+)", manual, re.M)[1]
    return [(method, path, row.split("|")[1].strip().split(", "))
            for row in table.splitlines() for method, path in re.findall(r"`(\w+) (/\S*)`", row)]


@pytest.mark.parametrize("is_open", [True, False])
def test_every_route_follows_the_manuals_table(serve, add_token, is_open):
    server = serve(trust_local=False, env={"RECONCILER_SERVER_OPEN_ROUTES": str(is_open)})
    callers = {role: add_token(server, role, role) for role in ROLES}
    paths = server.get("/openapi.json", headers=callers["viewer"]).json["paths"]
    routed = [(method.upper(), path) for path in paths for method in paths[path]
              if method != "parameters"]
    table = table_of_the_manual()
    assert sorted(row[:2] for row in table) == sorted(routed), "docs/access.md lists each route"

    def refusal(method, path, headers):
        status = server.request(method, re.sub(r"{\w+}", "999", path), headers=headers).status
        return status if status in (401, 403) else None

    for method, path, rule in table:
        least = None if rule == ["anyone"] else rule[-1]
        assert paths[path][method.lower()].get("x-role") == least, (method, path)
        needs_token = least and not (is_open and "open" in rule)
        assert refusal(method, path, {}) == (401 if needs_token else None), (method, path)
        for role, headers in callers.items():
            too_low = least and ROLES.index(role) < ROLES.index(least)
            expected = 403 if too_low else None
            assert refusal(method, path, headers) == expected, (method, path, role)


def test_a_viewer_may_plan_and_only_an_admin_overrules(serve, add_token):
    server = serve("--load", ROOT / "examples" / "registry.trig")
    viewer, clerk, admin = (add_token(server, role, role) for role in ROLES)
    one = "/reconciliate/71041212465"
    assert server.post(one + "?dry-run", headers=viewer).json["state"] == "planned"
    assert server.post(one + "?dry-run=false", headers=viewer).status == 403
    refused = server.post("/reconciliate?retake", headers=clerk)
    assert refused.status == 403 and "needs the role admin, and yours is clerk" in refused.text
    assert server.post("/reconciliate?retake", headers=admin).status == 202


def test_a_token_is_kept_as_a_hash_and_revoked_without_a_restart(serve, run, add_token):
    server = serve(trust_local=False)
    headers = add_token(server, "Zoë Proefmans", "clerk")
    server.restart()
    assert server.get("/me", headers=headers).json == {"name": "Zoë Proefmans", "role": "clerk"}
    token = headers["Authorization"].split()[1].encode()
    stored = b"".join(path.read_bytes() for path in server.data.iterdir() if path.is_file())
    assert hashlib.sha256(token).digest() in stored and token not in stored
    listed = run("token", "list", "--data", server.data).stdout
    assert re.fullmatch(r"Zoë Proefmans\tclerk\t\S+Z\n", listed)
    assert run("token", "remove", "Zoë Proefmans", "--data", server.data).returncode == 0
    assert server.get("/me", headers=headers).status == 401
    assert "Proefmans" not in server.log


@pytest.mark.parametrize("arguments, code, message", [
    (["add", "ADA", "--role", "admin"], 1, "'ADA' has a token"),
    (["add", "tom", "--role", "boss"], 2, "viewer,clerk,admin"),
    (["add", "tom"], 2, "--role is required"),
    (["add", "(operator)", "--role", "admin"], 2, "A name is"),
    (["remove", "tom"], 1, "'tom' has no token"),
])
def test_a_mistake_changes_no_token(run, arguments, code, message):
    run("token", "add", "ada", "--role", "viewer", "--data", "data")
    result = run("token", *arguments)
    assert (result.returncode, result.stdout) == (code, "")
    assert message in result.stderr
    assert re.fullmatch(r"ada\tviewer\t\S+\n", run("token", "list").stdout)


def test_the_operators_token_may_hold_a_percent_sign(serve):
    server = serve(env={"RECONCILER_TOKEN": "100%41"})
    me = server.get("/me", headers={"Authorization": "Bearer 100%41"}).json
    assert me == {"name": "(operator)", "role": "admin"}
    assert server.get("/me", headers={"Authorization": "Bearer 100A"}).status == 401


def test_a_log_gets_no_link(serve):
    server = serve(trust_local=False)
    assert server.get("/merges").status == 401
    server.stop()
    assert "reconciler token" in server.log
    assert not re.search(r"[0-9a-f]{32}", server.log)


def test_a_terminal_gets_a_link_that_signs_in_once(binary, run, tmp_path):
    screen, terminal = pty.openpty()
    server = subprocess.Popen([binary, "serve", "--port", "0"], cwd=tmp_path,
                              env=clean_environment(), stdout=subprocess.DEVNULL, stderr=terminal)
    os.close(terminal)
    try:
        shown = ""
        while not (link := re.search(r"(http\S+)/#/sign-in/(\w+)\s", shown)):
            shown += os.read(screen, 1 << 16).decode()
        wrong, first, again = (request("POST", link[1] + "/sign-in", f'{{"code": "{code}"}}')
                               for code in ("0" * 32, link[2], link[2]))
        assert (wrong.status, again.status) == (404, 404)
        assert first.json["token"] == run("token").stdout.strip()
        assert first.json["token"] not in shown
    finally:
        server.terminate()
        server.wait(30)
        os.close(screen)
