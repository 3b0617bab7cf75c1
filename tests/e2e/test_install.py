"""The installed program, the Debian package and the image's entry point."""
import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.tools.program import ROOT, Server, clean_environment

DOCKERFILE = (ROOT / "Dockerfile").read_text().replace("\\\n", "")
IMAGE_ENV = dict(pair.split("=", 1)
                 for pair in shlex.split(re.search(r"^ENV (.*)", DOCKERFILE, re.M)[1]))
NOBODY = 65534


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, timeout=120, **options)


def check_main_job(prefix, folder):
    program = prefix / "bin" / "reconciler"
    example = prefix / "share" / "doc" / "reconciler" / "examples" / "registry.trig"
    assert output_of(program, "--version").startswith("reconciler ")
    with Server(program, folder, ["--load", example]) as server:
        assert server.wait_for_job(server.post("/reconciliate").headers["Location"])["merged"] == 4
        assert "/reconciliate" in server.get("/openapi.json").json["paths"]


def test_cmake_install(binary, tmp_path):
    output_of("cmake", "--install", binary.parent, "--prefix", tmp_path / "prefix")
    check_main_job(tmp_path / "prefix", tmp_path / "server")


def test_the_package(binary, tmp_path):
    output_of("cpack", "--config", binary.parent / "CPackConfig.cmake", "-B", tmp_path)
    [package] = tmp_path.glob("reconciler_*.deb")
    output_of("dpkg-deb", "--extract", package, tmp_path / "root")
    usr = tmp_path / "root" / "usr"
    check_main_job(usr, tmp_path / "server")
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    assert all(library in depends for library in ("libcurl", "libicu", "libserd", "libsqlite3"))
    assert "-dev" not in depends
    output_of("lintian", "--fail-on", "error", package)

    assert "reconciler serve" in output_of("man", "-M", usr / "share" / "man", "reconciler")
    assert (usr / "share" / "bash-completion" / "completions" / "reconciler").read_text()
    unit = usr / "lib" / "systemd" / "system" / "reconciler.service"
    unit.write_text(unit.read_text().replace("ExecStart=", f"ExecStart={usr}/bin/"))
    assert output_of("systemd-analyze", "verify", "--man=no", unit, stderr=subprocess.STDOUT) == ""


def helps(binary, *command):
    """Each command, with the flags in its help."""
    text = output_of(binary, *command, "--help").split("\nExample")[0]
    flags = ",".join(re.findall(r"^ {2,4}(-\S+)", text, re.M)).split(",")
    yield command, set(flags)
    for below in re.findall(r"^  (\w+) ", text.partition("Subcommands:")[2].split("\n\n")[0], re.M):
        yield from helps(binary, *command, below)


def completions(binary, line):
    script = """source <("$0" generate bash); COMP_WORDS=(reconciler "$@"); COMP_CWORD=$#
        _reconciler reconciler "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}" """
    return output_of("bash", "-c", script, binary, *line.split(" ")).split()


def test_the_manual_page_and_the_completion_have_every_option(binary):
    page = subprocess.run(["man", "--warnings", "-l", "-"], capture_output=True, text=True,
                          input=output_of(binary, "generate", "man"),
                          env=os.environ | {"MANWIDTH": "200"})
    assert page.stderr == ""
    parts = re.split(r"^   reconciler (.*)", page.stdout, flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2]))
    commands = dict(helps(binary))
    assert ("token", "add") in commands
    for command, flags in commands.items():
        assert set(completions(binary, " ".join([*command, "-"]))) == flags
        if command:
            listed = re.findall(r"^ {7}((?:-\w, )?--[\w-]+)", sections[" ".join(command)], re.M)
            assert set(", ".join(listed).split(", ")) - {""} == flags - {"-h", "--help"}


@pytest.mark.parametrize("line, expected", [
    ("ded", ["dedupe"]),
    ("token --data d ", ["add", "list", "remove"]),
    ("token add ada --role ", ["viewer", "clerk", "admin"]),
    ("merge a.trig --syntax = t", ["trig", "ttl"]),
    ("dedupe match --keep ", ["first", "last"]),
    ("token --data ", []),  # So the shell offers files.
    ("merge ", []),
])
def test_completion_offers_commands_and_choices(binary, line, expected):
    assert completions(binary, line) == expected


@pytest.fixture
def container():
    """A folder that every user can reach, with `data` and `config` in it."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        for mount in ("data", "config"):
            (folder / mount).mkdir()
        yield folder


def enter(container, command, *arguments, env=None):
    """Runs the entry point with the image's variables, and a shell in place of the program."""
    script = (ROOT / "docker" / "entrypoint").read_text()
    script = script.replace("/usr/bin/reconciler", "/bin/sh")
    script = script.replace("reconciler:reconciler", f"{NOBODY}:{NOBODY}")
    mounts = {"RECONCILER_DATA": f"{container}/data", "RECONCILER_CONFIG": f"{container}/config"}
    return output_of("sh", "-c", script, "entrypoint", "-c", command, *arguments, cwd=container,
                     env=clean_environment(IMAGE_ENV | mounts | (env or {})))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give up root")
@pytest.mark.parametrize("owner, user", [(0, NOBODY), (1234, 1234)])
def test_the_entry_point_gives_up_root(container, owner, user):
    data = container / "data"
    (data / "of-another-service").touch()
    os.chown(data, owner, owner)
    status = enter(container, "touch data/new && cat /proc/self/status")
    assert int(re.search(r"CapPrm:\s+(\w+)", status)[1], 16) & ~(1 << 10) == 0  # All but binding.
    assert {path.name: path.stat().st_uid for path in data.iterdir()} == {
        "new": user, "of-another-service": 0}


@pytest.mark.parametrize("settings, env, expected", [
    ("", {}, "http://database:8890/sparql, 0 0 1 * * *"),
    ("# schedule = 'off'\nupdate_endpoint = ''", {}, "http://database:8890/sparql, 0 0 1 * * *"),
    ("[merge]\nschedule = 'off'", {}, "http://database:8890/sparql, unset"),
    ("store.endpoint=''\nmerge = { schedule = 'off' }", {}, "unset, unset"),
    ("[store]\nendpoint = ''", {"MU_SPARQL_ENDPOINT": "mine"}, "mine, 0 0 1 * * *"),
])
def test_the_settings_file_overrides_the_images_defaults(container, settings, env, expected):
    (container / "config" / "reconciler.toml").write_text(settings)
    show = 'echo "${MU_SPARQL_ENDPOINT-unset}, ${RECONCILIATION_CRON_PATTERN-unset}"'
    assert enter(container, show, env=env) == expected + "\n"


@pytest.mark.parametrize("flag", [["--config", "other.toml"], ["--config=other.toml"]])
def test_so_does_a_file_that_a_flag_names(container, flag):
    (container / "other.toml").write_text("[merge]\nschedule = 'off'")
    assert enter(container, 'echo "${RECONCILIATION_CRON_PATTERN-unset}"', *flag) == "unset\n"


def test_the_program_takes_the_images_variables(serve, virtuoso, tmp_path):
    here = {"HOST": "127.0.0.1", "MU_SPARQL_ENDPOINT": virtuoso.endpoint,
            "RECONCILER_CONFIG": str(tmp_path)}
    server = serve(env=IMAGE_ENV | here)
    assert server.get("/ready").status == 200
    assert not (server.data / "store.db").exists()


def test_the_stack_publishes_ports_on_loopback_only():
    lists = re.findall(r"ports:\n((?: +- .*\n)+)", (ROOT / "docker-compose.yml").read_text())
    assert set(re.findall(r'- "?([^:\n]*)', "".join(lists))) == {"127.0.0.1"}
