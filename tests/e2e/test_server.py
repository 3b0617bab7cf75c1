"""Starting, configuring, guarding and stopping `reconciler serve`."""
import json
import re
import signal
import stat
import subprocess

import pytest

from tests.tools.program import clean_environment

REMOTE = {"Host": "reconciler"}


def test_version_and_help(run):
    assert re.fullmatch(r"reconciler \d+\.\d+\.\d+\n", run("--version").stdout)
    commands = re.findall(r"^  ([a-z]+) ", run("--help").stdout.split("Subcommands:")[1], re.M)
    assert {"serve", "token"} <= set(commands)
    for command in set(commands) - {"reconciler"}:
        assert "Example" in run(command, "--help").stdout, command


def test_operations(serve):
    server = serve()
    assert server.url.startswith("http://127.0.0.1:")
    assert server.get("/health/").json == {"status": "ok"}
    assert server.get("/ready").json["status"] == "ready"
    assert server.get("/openapi.json").json["paths"]["/health"]["get"]["security"] == []
    metrics = server.get("/metrics").text
    assert 'reconciler_http_requests_total{method="GET",route="/health",status="200"} 1' in metrics
    assert 'reconciler_http_request_seconds_count{method="GET",route="/health"} 1' in metrics


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly(serve, stop):
    server = serve()
    server.process.send_signal(stop)
    assert server.process.wait(30) == 0


@pytest.mark.parametrize("config, env, message", [
    ("[server]\nprot = 1", {}, "line 2: server.prot is an unknown setting"),
    ("[sever]", {}, "line 1: sever is an unknown section"),
    ("[server]\n\nport = 'a'", {}, "line 3: server.port must be a whole number"),
    ("[server]\npublic_url = 'example.org'", {}, "server.public_url must be a URL"),
    ("", {"PORT": "eighty"}, "PORT must be a whole number"),
    ("", {"RECONCILER_MERGE_HOLDALL": "true"}, "RECONCILER_MERGE_HOLDALL is an unknown setting"),
    ("", {"LOG_LEVEL": "loud"}, "LOG_LEVEL must be one of: debug"),
    ("", {"RECONCILER_TOKEN": "two words"}, "RECONCILER_TOKEN must be printable"),
])
def test_a_wrong_setting_is_named_and_nothing_is_written(run, tmp_path, config, env, message):
    (tmp_path / "settings.toml").write_text(config)
    result = run("serve", "--port", 0, "--config", "settings.toml", env=env)
    assert result.returncode == 2
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["settings.toml"]


def test_flags_override_the_environment_which_overrides_the_file(run, tmp_path):
    for name in ("file", "variable", "flag"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "token").write_text(name)
    (tmp_path / "reconciler.toml").write_text("[server]\ndata = 'file'")
    env = {"RECONCILER_CONFIG": str(tmp_path)}
    assert run("token", env=env).stdout == "file\n"
    env["RECONCILER_DATA"] = "variable"
    assert run("token", env=env).stdout == "variable\n"
    assert run("token", "--data", "flag", env=env).stdout == "flag\n"


def test_a_taken_port_is_an_error(serve, run):
    port = serve().port
    result = run("serve", env={"PORT": str(port)})
    assert result.returncode == 1
    assert f"127.0.0.1:{port}: Address already in use" in result.stderr


def test_a_second_process_on_a_folder_is_sent_to_the_first(serve, run, binary, tmp_path):
    server = serve(data=tmp_path / "Ada's data")
    result = run("serve", "--port", 0, "--data", server.data)
    assert result.returncode == 1
    line = result.stderr.splitlines()[-1].replace("/report", "/health")
    env = clean_environment()
    env["PATH"] = f"{binary.parent}:{env['PATH']}"
    called = subprocess.run(line + " -sS", shell=True, env=env, capture_output=True, text=True)
    assert (json.loads(called.stdout), called.stderr) == ({"status": "ok"}, "")
    server.kill()
    server.start()


def test_the_generated_token_lasts_and_opens_closed_routes(serve, run):
    server = serve(config="[server]\nopen_routes = false")
    token = run("token", "--data", server.data).stdout.strip()
    server.restart()
    refused = server.get("/metrics", headers=REMOTE)
    assert (refused.status, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
    bearer = {"Authorization": f"Bearer {token}"}
    assert server.get("/metrics", headers=REMOTE | bearer).status == 200
    assert server.get("/metrics").status == 200
    assert server.get("/health", headers=REMOTE).status == 200
    assert token not in server.log


def test_a_set_token_is_needed_on_loopback_too(serve, run):
    env = {"RECONCILER_TOKEN": "secret", "RECONCILER_SERVER_OPEN_ROUTES": "false"}
    server = serve(env=env)
    assert server.get("/metrics").status == 401
    assert server.get("/metrics", headers={"Authorization": "Bearer secret"}).status == 200
    assert run("token", env=env).stdout == "secret\n"


def test_no_token_is_made_up_for_a_folder_that_is_not_there(run):
    result = run("token", "--data", "typo")
    assert (result.returncode, result.stdout) == (1, "")
    assert "no data folder 'typo'" in result.stderr


def test_data_files_are_private(serve):
    server = serve()
    paths = [server.data, *server.data.rglob("*")]
    assert server.data / "token" in paths
    assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_logs_and_metrics_name_the_route_and_never_the_url(serve):
    server = serve(env={"LOG_LEVEL": "debug"}, config="[log]\nformat = 'json'")
    server.get("/health?key=85073003328", headers={"mu-call-id": "call-7"})
    server.get("/nowhere/85073003328")
    metrics = server.get("/metrics").text
    server.stop()
    assert "85073003328" not in server.log + metrics
    lines = [json.loads(line) for line in server.log.splitlines()]
    [logged] = [line for line in lines if line.get("call_id") == "call-7"]
    assert logged["message"].startswith("GET /health answered 200")
