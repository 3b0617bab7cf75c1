"""A decision on a doubtful pair means what the clerk saw."""
import contextlib
import sqlite3

import pytest

from tests.tools.single_view import View


@pytest.fixture
def view(serve):
    view = View(serve())
    view.post_example()
    return view


def sides(review):
    return [{source["_id"] for source in side["sources"]} for side in review["sides"]]


def twin_of(review, side):
    return review["pair"][side]["source"] | {"id": f"twin-{side}"}


def about(view, review):
    """The held reviews between the masters of its two sources."""
    masters = {view.master_of(source) for source in review["members"]}
    return [it for it in view.doubts() if {side["master"] for side in it["sides"]} == masters]


def test_a_review_shows_all_that_it_would_join(view):
    view.post(twin_of(view.doubts()[0], 0))
    masters = view.partition()
    review = next(it for it in view.doubts() if "twin-0" in set.union(*sides(it)))
    assert sides(review) == [masters[view.master_of(source)] for source in review["members"]]
    accepted = view.server.post(f"/reviews/{review['id']}/accept").json
    assert view.partition()[accepted["master"]] == set.union(*sides(review))
    assert sides(accepted) == sides(review)


@pytest.mark.parametrize("answer", ["accept", "accept?dry-run", "reject"])
def test_no_answer_is_taken_once_a_source_has_joined_either_master(view, answer):
    seen = view.doubts()[0]
    view.post(twin_of(seen, 1))
    before = view.partition()
    assert view.server.post(f"/reviews/{seen['id']}/{answer}").status == 409
    assert view.partition() == before and view.server.get("/decisions").json["decisions"] == []
    [review] = about(view, seen)
    assert "twin-1" in set.union(*sides(review))
    assert view.server.post(f"/reviews/{review['id']}/{answer}").status == 200


def test_no_answer_is_taken_once_another_source_of_a_master_is_deleted(view):
    first = view.doubts()[0]
    view.post(twin_of(first, 0))
    [seen] = about(view, first)
    [other, *_] = set.union(*sides(seen)) - set(seen["members"])
    view.server.delete(f"/sources/{other}")
    assert view.server.post(f"/reviews/{seen['id']}/accept").status == 409


def test_a_change_that_never_reached_the_reviews_is_noticed_at_the_decision(view):
    seen = view.doubts()[0]
    with contextlib.closing(sqlite3.connect(view.server.data / "single-view.db")) as file, file:
        file.execute("UPDATE sources SET document = json_set(document, '$.city', 'Elsewhere') "
                     "WHERE id = ?", seen["members"][:1])
    refused = view.server.post(f"/reviews/{seen['id']}/accept")
    assert refused.status == 409
    assert view.server.post(f"/reviews/{refused.json['review']}/accept").status == 200


def test_a_rejection_keeps_both_masters_apart_whoever_joins_them(view):
    review = view.doubts()[0]
    view.server.post(f"/reviews/{review['id']}/reject")
    view.post([twin_of(review, 0), twin_of(review, 1)])
    view.sweep()
    assert view.master_of("twin-0") != view.master_of("twin-1") and about(view, review) == []
    view.server.delete(f"/reviews/{review['id']}")
    assert len(about(view, review)) == 1


def test_a_rejection_is_asked_again_when_both_have_the_same_number(serve):
    view = View(serve(config='[match.roles]\nnumber = "identifier"'))
    view.post_example()
    first = view.doubts()[0]
    view.server.post(f"/reviews/{first['id']}/reject", json={"note": "Cousins"})
    view.post(first["pair"][0]["source"] | {"number": "71041212465"})
    assert about(view, first) == []
    view.post(first["pair"][1]["source"] | {"number": "71041212465"})
    view.server.restart()
    [review] = about(view, first)
    assert review["reason"] == "new-evidence"
    assert [(it["review"], it["note"]) for it in review["apart"]] == [(first["id"], "Cousins")]
    view.server.post(f"/reviews/{review['id']}/reject")
    view.sweep()
    assert about(view, first) == []


def test_a_decision_that_a_crash_kept_from_its_review_is_replayed_once(view):
    review = view.doubts()[0]
    view.server.post(f"/reviews/{review['id']}/accept", json={"note": "Moved house"})
    view.server.kill()
    with contextlib.closing(sqlite3.connect(view.server.data / "state.db")) as state:
        state.executescript(f"""UPDATE reviews SET status = 'held' WHERE id = {review['id']};
                                DELETE FROM events WHERE action = 'accept';
                                UPDATE delivered SET token = ''""")
    view.server.start()
    view.server.restart()
    assert view.server.get(f"/reviews/{review['id']}").json["state"] == "accepted"
    events = view.server.get("/history?action=accept").json["events"]
    assert [event["note"] for event in events] == ["Moved house"]
