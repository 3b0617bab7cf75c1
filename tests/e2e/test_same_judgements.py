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


def test_decisions_teach_and_hold_as_labels_do(run, serve, tmp_path, customers):
    view, labels, decided = View(serve()), ["first,second,same"], set()
    view.post(customers)
    untaught = view.server.get("/single-view").json["model"]["report"]["weights"]
    alone = {name for group in view.partition().values() if len(group) == 1 for name in group}
    # A decision is about two whole masters, which only for single sources is one pair.
    pairs = [review for review in view.doubts() if alone.issuperset(review["members"])]
    for number, review in enumerate(pairs):
        same = number % 2 == 0
        if decided.isdisjoint(review["members"]):
            path = f"/reviews/{review['id']}/{'accept' if same else 'reject'}"
            if view.server.post(path).status == 200:
                labels.append(",".join([*review["members"], str(same)]))
                decided.update(review["members"])
    assert {line.rpartition(",")[2] for line in labels} == {"same", "True", "False"}
    (tmp_path / "labels.csv").write_text("\n".join(labels))
    view.sweep()
    assert viewed(view) == matched(run, "--labels", "labels.csv")
    report = run(*FUZZY[:4], "--labels", "labels.csv", "--action", "report").stdout
    taught = view.server.get("/single-view").json["model"]["report"]["weights"]
    assert taught == json.loads(report)["matching"]["weights"] != untaught


def test_records_added_one_by_one_are_placed_as_by_the_same_model(run, serve, tmp_path, customers):
    first, later = customers[:-150], customers[-150:]
    (tmp_path / "first.json").write_text(json.dumps(first))
    run("match", "first.json", "--save-model", "model.json")
    view = View(serve())
    view.post(first)
    for record in later:
        view.post(record)
    assert viewed(view) == matched(run, "--model", "model.json")


def test_a_lookup_foretells_where_a_record_goes(serve, customers):
    view, seen = View(serve()), set()
    view.post(customers[:-150])
    for record in customers[-150:]:
        found = view.server.post("/lookup", json=record).json["masters"]
        view.post(record)
        own = view.master_of(record["id"])
        asked = [{side["master"] for side in review["pair"]} for review in view.doubts()]
        for master in found:
            theirs = {view.master_of(source["id"]) for source in master["sources"]}
            is_open = own in theirs or any({own, other} in asked for other in theirs)
            outcome = "match" if theirs == {own} else "doubtful" if is_open else "different"
            assert master["judgement"] == outcome, record
            seen.add(outcome)
    assert seen == {"match", "doubtful", "different"}


def test_a_record_that_fits_two_stays_apart_when_its_merge_is_withdrawn(serve, customers):
    view = View(serve())
    view.post(customers)
    name = {"first_name": "Ottilie", "last_name": "Varnam", "city": "Ashby"}
    view.post([name | {"id": "mother", "dob": "1961-04-09"}, name | {"id": "either"}])
    assert view.master_of("mother") == view.master_of("either")
    view.post(name | {"id": "daughter", "dob": "1990-11-23"})
    before = viewed(view)
    assert {frozenset([name]) for name in ("mother", "either", "daughter")} <= before[0]
    view.server.post(f"/masters/{view.master_of('mother')}/merge",
                     json={"master": view.master_of("either")})
    (decision,) = view.server.get("/decisions").json["decisions"]
    view.server.delete(f"/decisions/{decision['id']}")
    assert viewed(view) == before
