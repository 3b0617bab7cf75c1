"""A data folder knows its own files and its store, and can be copied while it is served."""
import shutil

import pytest

from tests.e2e.safety.deployment import Deployment, ok, on_embedded, on_virtuoso
from tests.e2e.safety.people import KEY, pair, pairs, strangers
from tests.tools.check_merge import expect
from tests.tools.program import wait_until


def refused(run, site, cause):
    for command in ["serve", "--port", 0], ["merge"]:
        result = run(*command, *site.flags)
        assert result.returncode == 1 and cause in result.stderr, result.stderr
        assert "reconciler adopt" in result.stderr


@on_embedded
@pytest.mark.parametrize("name", ["state.db", "store.db", "single-view.db", "folder.json"])
@pytest.mark.parametrize("spoil", [lambda file: file.write_bytes(b""), lambda file: file.unlink()],
                         ids=["emptied", "deleted"])
def test_a_file_that_is_gone_is_not_taken_for_new(deploy, run, name, spoil):
    site = deploy(pair())
    site.server.kill()
    spoil(site.server.data / name)
    refused(run, site, f"{name} is missing")
    assert run("adopt", "--data", site.server.data).returncode == 0
    site.server.start()
    ok(site.get("/ready"))


@on_embedded
@pytest.mark.parametrize("name", ["state.db", "store.db", "single-view.db"])
def test_one_file_from_an_older_copy_or_a_backup_is_refused(deploy, run, tmp_path, name):
    site = deploy(strangers())
    site.server.stop()
    shutil.copytree(site.server.data, tmp_path / "copy")
    site.server.start()
    assert run("backup", "backup", "--data", site.server.data).returncode == 0
    site.sweep()
    site.server.stop()
    for source, cause in ("copy", "is older"), ("backup", "comes from a backup"):
        shutil.copy(tmp_path / source / name, site.server.data)
        refused(run, site, f"{name} {cause}")
    assert run("adopt", "--data", site.server.data).returncode == 0
    site.server.start()
    assert site.reviews() == [] and site.sweep()["held"] == 1


@on_virtuoso
def test_another_store_is_refused_and_another_address_is_not(deploy, run, oxigraph, virtuoso):
    site = deploy(pair())
    site.merge(KEY)
    site.server.stop()
    oxigraph.load(pair())
    other = ["--data", site.server.data, "--endpoint", oxigraph.endpoint]
    for flags in other, other[:2]:
        result = run("serve", "--port", 0, *flags)
        assert result.returncode == 1 and "history of the store at" in result.stderr
    assert oxigraph.dump() == pair()
    assert run("merge", *other[:3], virtuoso.endpoint).returncode == 0
    assert run("adopt", *other).returncode == run("merge", *other).returncode == 0


@on_embedded
def test_a_backup_in_the_middle_of_a_sweep_goes_on_to_the_same_end(deploy, run, serve, tmp_path):
    site = deploy(pairs(990))
    job = site.start_job("/reconciliate")
    wait_until(site.merges, pause=0)
    assert run("backup", "backup/", "--data", site.server.data).returncode == 0
    assert "new or empty" in run("backup", "backup", "--data", site.server.data).stderr
    site.finish(job)
    assert (tmp_path / "backup" / "token").read_text() == (site.server.data / "token").read_text()
    assert (tmp_path / "backup").stat().st_mode & 0o077 == 0

    restored = Deployment(serve(data=tmp_path / "backup"), None)
    sweep = restored.finish(job)
    assert not expect(site.before).differences(restored.dump())
    restored.undo(sweep)
    assert restored.dump() == site.before
