"""The service behind a real nginx: under a path prefix, and with users who sign in there."""
import base64
import re
from urllib.parse import urljoin

import pytest

from tests.tools.nginx import Nginx
from tests.tools.program import ROOT, request, wait_until

EXAMPLE = ROOT / "examples" / "registry.trig"


@pytest.fixture
def nginx(tmp_path):
    with Nginx(tmp_path / "nginx") as proxy:
        yield proxy


def test_a_plain_proxy_lets_nobody_in(serve, nginx):
    server = serve(trust_local=False)
    nginx.start(f"location / {{ proxy_pass {server.url}; }}")
    assert request("GET", nginx.url + "/merges").status == 401
    assert request("GET", nginx.url + "/report").status == 200


@pytest.mark.parametrize("slash", ["/", ""], ids=["prefix taken off", "prefix left on"])
def test_every_link_works_under_a_prefix(serve, nginx, slash):
    base = nginx.url + "/reconciler"
    server = serve("--load", EXAMPLE, env={"RECONCILER_TOKEN": "secret"},
                   config=f"[server]\npublic_url = '{base}/'")
    manual = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "access.md").read_text(), re.S)[1]
    nginx.start(manual.replace("http://127.0.0.1:8080/", server.url + slash))
    headers = {"Authorization": "Bearer secret", "Origin": nginx.url, "Content-Type": "text/csv"}

    def post(path, body=None):
        return request("POST", base + path, body, headers)

    def follow(link, status=200):
        reply = request("GET", urljoin(base, link), headers=headers)
        assert reply.status == status, link
        return reply

    place = post("/reconciliate").headers["Location"]
    wait_until(lambda: follow(place).json["finished"])
    assert follow(follow(place).json["plan"]).text.count("\n") == 6
    assert server.get(place).json["state"] == "done", "direct callers follow it too"
    anonymous = request("POST", base + "/reconciliate/58113006242?dry-run")
    follow(anonymous.json["plan"])
    assert post("/sources", (ROOT / "examples" / "customers.csv").read_text()).status == 200
    for name in ("merges", "reviews", "jobs", "masters"):
        assert follow(follow(f"{base}/{name}?limit=1").json["next"]).json[name]

    two = [master["_id"] for master in follow(f"{base}/masters?limit=2").json["masters"]]
    two.remove(living := post(f"/masters/{two[0]}/merge", f'{{"master": {two[1]}}}').json["_id"])
    assert follow(follow(f"{base}/masters/{two[0]}", 308).headers["Location"]).json["_id"] == living
    follow(post("/api/v0/dedupe", "id,a\n1,x\n2,x\n").json["file"])
    follow(follow(f"{base}/openapi.json").json["servers"][0]["url"] + "/health")
    for file in re.findall(r'(?:href|src)="(.*?)"', follow(f"{base}/").text):
        follow(urljoin(f"{base}/", file))
    assert server.get("/reconciler").headers["Location"] == "/reconciler/"


def test_users_sign_in_at_the_proxy(serve, nginx):
    server = serve(trust_local=False, config="""[server]
        trusted_proxies = ["127.0.0.2"]
        user_header = "X-Forwarded-User"
        clerks = ["ada"]""")
    (nginx.folder / "users").write_text("ada:{PLAIN}word\ntom:{PLAIN}word\n")
    nginx.start(f"""location / {{
        auth_basic register; auth_basic_user_file users; proxy_pass {server.url};
        proxy_bind 127.0.0.2; proxy_set_header X-Forwarded-User $remote_user; }}""")
    claim = {"X-Forwarded-User": "ada"}

    def call(user, method, path):
        basic = "Basic " + base64.b64encode(f"{user}:word".encode()).decode()
        return request(method, nginx.url + path, headers=claim | {"Authorization": basic})

    assert call("ada", "GET", "/me").json == {"name": "ada", "role": "clerk"}
    assert call("tom", "GET", "/me").json == {"name": "tom", "role": "viewer"}
    assert [call(user, "POST", "/reconciliate").status for user in ("ada", "tom")] == [202, 403]
    assert server.get("/me", headers=claim).status == 401
