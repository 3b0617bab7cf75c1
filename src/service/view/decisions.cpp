// What a person can decide: by hand, or on a doubtful pair.

#include <nlohmann/json.hpp>

#include "../matching.hpp"
#include "edit.hpp"
#include "identity.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/service/view/reading.hpp"
#include "reconciler/service/view/writing.hpp"
#include "reconciler/telemetry/metrics.hpp"

namespace reconciler::service::view {
namespace {

using state::Decision;
using state::DecisionKind;

/// Naming and regrouping all of a master at each merge would take the square of its size.
constexpr size_t kLargeMaster = 32;
/// So many sources must be deleted or taken out before the ones that they stand for can part.
constexpr ptrdiff_t kStandIns = 8;

Serials both_sides(const Decision& decision) {
  Serials all = decision.sources;
  all.insert(all.end(), decision.others.begin(), decision.others.end());
  return all;
}

/// The event tells all of the decision, which is removed when it is withdrawn.
void record_event(Edit& edit, std::string action, const Decision& decision) {
  Described detail = describe_decision(edit.file, decision);
  detail["decision"] = detail["id"];
  for (const char* name : {"id", "created", "review", "actor", "note"}) detail.erase(name);
  state::Event event{
      .action = std::move(action), .review = decision.review, .detail = detail.dump()};
  const int64_t pinned = edit.file.masters.resolve(decision.master);
  for (const Serial serial :
       pinned != 0 ? edit.file.masters.members(pinned) : both_sides(decision)) {
    if (const auto source = edit.file.sources.find(serial)) event.members.push_back(source->id);
  }
  edit.record(std::move(event));
}

void record_decision(Edit& edit, Decision decision) {
  decision.id = edit.file.decisions.add(decision);
  const bool is_apart = decision.kind == DecisionKind::Apart;
  const std::string_view by_hand = is_apart ? "take-out" : state::kDecisionKinds(decision.kind);
  record_event(edit,
               std::string(decision.review == 0 ? by_hand
                           : is_apart           ? "reject"
                                                : "accept"),
               decision);
  edit.afterwards([kind = std::string(state::kDecisionKinds(decision.kind))] {
    telemetry::Counter("reconciler_decisions_total", "Decisions in the single view",
                       {{"kind", kind}})
        .add();
  });
}

/// The sources that a merge names for a master. Of a large one, a few stand for all that earlier
/// merges hold together, but for those that were kept apart from the `others`.
Serials side_of_merge(state::ViewFile& file, const Serials& members, const Serials& others) {
  if (members.size() <= kLargeMaster) return members;
  Serials side = file.decisions.unmerged_in(file.masters.master_of(members.front()));
  side.insert(side.end(), members.end() - kStandIns, members.end());
  for (const Decision& earlier : file.decisions.naming(others)) {
    if (earlier.kind != DecisionKind::Apart) continue;
    for (const Serial source : both_sides(earlier)) {
      if (std::ranges::binary_search(members, source)) side.push_back(source);
    }
  }
  merge::sort_unique(side);
  return side;
}

void decide_merge(Edit& edit, int64_t survivor, int64_t other, int64_t review) {
  const Serials own = edit.file.masters.members(survivor),
                theirs = edit.file.masters.members(other);
  const Decision merge{.sources = side_of_merge(edit.file, own, theirs),
                       .others = side_of_merge(edit.file, theirs, own),
                       .review = review};
  record_decision(edit, merge);
  if (std::max(own.size(), theirs.size()) > kLargeMaster) return edit.unite(survivor, other);
  edit.regroup_around(both_sides(merge), {.survivor = survivor});
}

void take_back(Edit& edit, const Decision& decision) {
  edit.file.decisions.remove(decision.id);
  record_event(edit, "withdraw", decision);
  if (decision.kind == DecisionKind::Pin) return;
  edit.regroup_around(both_sides(decision), {.leaving = decision.others});
  edit.ask_again(decision.review);
}

bool shares_any(const Serials& some, const Serials& others) {
  return std::ranges::find_first_of(some, others) != some.end();
}

/// Whether each side of one has a source of another side of the other.
bool lies_between(const Decision& a, const Decision& b) {
  return (shares_any(a.sources, b.sources) && shares_any(a.others, b.others)) ||
         (shares_any(a.sources, b.others) && shares_any(a.others, b.sources));
}

class DoubtKind : public ReviewKind {
 public:
  explicit DoubtKind(SingleView& view) : view_(view) {}

  Described describe(const state::Review& review) override {
    const auto [first, second] = doubt_in(review);
    const auto a = view_.reader.sources.find(first), b = view_.reader.sources.find(second);
    if (!a || !b) return {{"pair", Described::array()}, {"sides", Described::array()}};
    Described described = {{"members", Described::array({a->id, b->id})},
                           {"pair", Described::array({Described::parse(describe_source(*a)),
                                                      Described::parse(describe_source(*b))})},
                           {"together", a->master == b->master}};
    described.update(describe_sides(review, a->master, b->master));
    const Batch batch(std::vector{*a, *b});
    const match::Comparer comparer(batch.records(), view_.catalog()->model, view_.settings);
    described.update(
        describe_evidence(comparer.explain(batch.row_of(first), batch.row_of(second))));
    return described;
  }

  Described accept(int64_t id, const nlohmann::json& choices, bool dry_run) override {
    if (!choices.empty()) throw Error(Fault::BadInput, "A {} review takes no choices", kDoubtKind);
    if (dry_run) {
      Edit::run(view_, [&](Edit& edit) { Doubts(view_, edit.file).find_unchanged(id); });
    } else {
      decide(id, DecisionKind::Merge);
    }
    return view_.work.reviews.describe(view_.work.reviews.find(id));
  }

  void reject(int64_t id) override { decide(id, DecisionKind::Apart); }

  void withdraw(int64_t id, bool /*force*/) override {
    Edit::run(view_, [&](Edit& edit) {
      const auto [first, second] = doubt_in(view_.work.reviews.find_standing(id));
      const state::Decisions decisions = edit.file.decisions.of_review(id);
      if (decisions.empty())
        record_event(edit, "withdraw", {.sources = {first}, .others = {second}, .review = id});
      for (const Decision& decision : decisions) take_back(edit, decision);
    });
  }

 private:
  /// About both masters as a whole, as they were shown.
  void decide(int64_t id, DecisionKind kind) {
    Edit::run(view_, [&](Edit& edit) {
      const auto [first, second] = doubt_in(Doubts(view_, edit.file).find_unchanged(id));
      state::MasterTable& masters = edit.file.masters;
      const int64_t a = masters.master_of(first), b = masters.master_of(second);
      if (kind == DecisionKind::Merge && a != b)
        return decide_merge(edit, std::min(a, b), std::max(a, b), id);
      record_decision(edit, {.kind = kind,
                             .sources = a == b ? Serials{first} : masters.members(a),
                             .others = a == b ? Serials{second} : masters.members(b),
                             .review = id});
      edit.regroup_around({first, second});
    });
  }

  Described describe_side(const Serials& serials, int64_t master) const {
    Described side = {{"master", id_or_null(master)}, {"sources", Described::array()}};
    for (const Serial serial : serials) {
      if (const auto source = view_.reader.sources.find(serial))
        side["sources"].push_back(Described::parse(describe_source(*source)));
    }
    return side;
  }

  /// All that accepting joins, or that the decision was about, and what keeps it apart.
  Described describe_sides(const state::Review& review, int64_t a, int64_t b) const {
    state::ViewFile& file = view_.reader;
    Decision shown{.sources = file.masters.members(a), .others = file.masters.members(b)};
    for (const Decision& decision : file.decisions.of_review(review.id)) shown = decision;
    if (!shares_any(shown.sources, {doubt_in(review).first}))
      std::swap(shown.sources, shown.others);
    Described described = {
        {"sides", {describe_side(shown.sources, a), describe_side(shown.others, b)}}};
    if (review.status == state::ReviewStatus::Accepted) described["master"] = id_or_null(a);
    if (review.status != state::ReviewStatus::Held) return described;
    described["apart"] = Described::array();
    for (const Decision& decision : file.decisions.naming(shown.sources)) {
      if (decision.kind != DecisionKind::Apart || !lies_between(decision, shown)) continue;
      const Described told = describe_decision(file, decision);
      described["apart"].push_back(
          {{"decision", told["id"]},
           {"review", told["review"]},
           {"decided", told["created"]},
           {"actor", told["actor"]},
           {"note", told["note"]},
           {"parts", Described::array({told["sources"], told["others"]})}});
    }
    return described;
  }

  SingleView& view_;
};

}  // namespace

std::shared_ptr<ReviewKind> doubt_kind(SingleView& view) {
  return std::make_shared<DoubtKind>(view);
}

int64_t merge_masters(SingleView& view, int64_t survivor, int64_t other) {
  Edit::run(view, [&](Edit& edit) {
    survivor = require_master(edit.file, survivor);
    other = require_master(edit.file, other);
    if (survivor == other) throw Error(Fault::Conflict, "Both are master {} already", survivor);
    decide_merge(edit, survivor, other, 0);
  });
  return survivor;
}

int64_t take_out(SingleView& view, std::string_view source_id) {
  int64_t master = 0;
  Edit::run(view, [&](Edit& edit) {
    const state::Source source = require_source(edit.file, source_id);
    Serials others = edit.file.masters.members(source.master);
    std::erase(others, source.serial);
    if (others.empty()) {
      throw Error(Fault::Conflict, "It is the only source of master {}", source.master);
    }
    const Serials leaving = with_its_copies(edit.file, source);
    std::erase_if(others, [&](Serial other) { return std::ranges::count(leaving, other) > 0; });
    record_decision(edit, {.kind = DecisionKind::Apart, .sources = leaving, .others = others});
    edit.place(source);
    master = edit.file.masters.master_of(source.serial);
  });
  return master;
}

int64_t pin_value(SingleView& view, int64_t master, std::string_view field,
                  const nlohmann::json& value) {
  if (value.is_structured()) {
    throw Error(Fault::BadInput, "value must be a text, a number, true, false or null");
  }
  Edit::run(view, [&](Edit& edit) {
    master = require_master(edit.file, master);
    const Decision pin{.kind = DecisionKind::Pin,
                       .master = master,
                       .field = require_field(edit.file, field),
                       .value = value.dump()};
    for (const Decision& earlier : edit.file.decisions.pins_of(master)) {
      if (earlier.master == master && earlier.field == pin.field) take_back(edit, earlier);
    }
    record_decision(edit, pin);
    edit.catalog().add_pin(edit.file, pin);
  });
  return master;
}

void withdraw_decision(SingleView& view, int64_t id) {
  Edit::run(view, [&](Edit& edit) {
    const auto decision = edit.file.decisions.find(id);
    if (!decision) throw Error(Fault::NotFound, "There is no decision {}", id);
    take_back(edit, *decision);
  });
}

}  // namespace reconciler::service::view
