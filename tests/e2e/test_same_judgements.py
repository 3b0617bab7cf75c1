"""Fuzzy `dedupe`, the single view and look-alikes judge records as `match` does."""
import json

import pytest

from tests.tools.matching import groups_of, pairs_of, rows_of, write_sparse_customers
from tests.tools.single_view import View

SETTINGS = ["", "threshold = 0.99", "threshold = 0.5\nnever_differ = ['dob:year']"]
FUZZY = "dedupe", "customers.csv", "--duplicates", "fuzzy", "--config", "match.toml"


@pytest.fixture
def customers(tmp_path):
    return write_sparse_customers(tmp_path / "customers.csv", 1500, seed=8)


@pytest.fixture(params=SETTINGS)
def config(request, tmp_path):
    (tmp_path / "match.toml").write_text(text := f"[match]\n{request.param}")
    return text


def matched(run, *options, file="customers.csv"):
    """The clusters and the doubtful pairs."""
    call = "match", file, *options
    doubts = pairs_of(rows_of(run(*call, "--format", "doubtful")))
    assert doubts
    return groups_of(rows_of(run(*call))), doubts


def viewed(view):
    return (set(map(frozenset, view.partition().values())),
            {frozenset(review["members"]) for review in view.doubts()})


def test_dedupe_has_the_same_groups_and_doubts(run, customers, config):
    clusters, doubts = matched(run, "--config", "match.toml")
    assert groups_of(rows_of(run(*FUZZY, "--action", "group")), "duplicateGroup") == clusters
    report = json.loads(run(*FUZZY, "--action", "report").stdout)
    assert {frozenset(pair["ids"]) for pair in report["doubtful"]["pairs"]} == doubts
    assert groups_of(rows_of(run(*FUZZY, "--action", "extract")), "duplicateGroup") == {
        cluster for cluster in clusters if len(cluster) > 1}


def test_the_single_view_has_the_same_masters_and_reviews_the_same_doubts(
        run, serve, customers, config):
    view = View(serve(config=config))
    view.post(customers)
    assert viewed(view) == matched(run, "--config", "match.toml")
