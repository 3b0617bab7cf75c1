#include "draft.hpp"

#include <array>
#include <memory_resource>

#include "gathered.hpp"
#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "single_values.hpp"

namespace reconciler::merge {

bool Draft::is_linked(const rdf::Term& node) const {
  const auto links = [&](const rdf::Quad& quad) {
    return quad.object == node && snapshot_.profile().links_node(quad.predicate);
  };
  const rdf::Quads& stored = snapshot_.toward(node);
  return has_hidden_links(node) || std::any_of(added_.begin(), added_.end(), links) ||
         std::any_of(stored.begin(), stored.end(),
                     [&](const rdf::Quad& quad) { return links(quad) && !is_dropped(quad); });
}

bool Draft::has_hidden_links(const rdf::Term& node) const {
  return std::ranges::any_of(snapshot_.hidden(node), [&](const rdf::Quad& quad) {
    return quad.object == node && quad.predicate != rdf::kSameAs &&
           !contains(plan_.members, quad.subject);
  });
}

void Draft::retire(const rdf::Term& iri, const rdf::Term& successor) {
  if (successors_.try_emplace(iri, successor).second) plan_.retired.push_back({iri, successor});
}

rdf::Quad renamed(const rdf::Quad& quad, const rdf::TermMap<rdf::Term>& successors) {
  const auto living = [&](const rdf::Term& term) -> const rdf::Term& {
    const auto successor = successors.find(term);
    return successor == successors.end() ? term : successor->second;
  };
  return {living(quad.subject), quad.predicate, living(quad.object), quad.graph};
}

bool makes_member(const rdf::Quad& quad, const Plan& plan, const Profile& profile) {
  return quad.predicate == rdf::kType && (quad.object == profile.type || plan.is_named) &&
         contains(plan.members, quad.subject);
}

bool Draft::makes_findable(const rdf::Quad& quad) const {
  const Profile& profile = snapshot_.profile();
  return makes_member(quad, plan_, profile) || profile.links_node(quad.predicate) ||
         quad.predicate == profile.key_value();
}

void Draft::finish() {
  settle_single_values();
  work_out_change();
  plan_.gathered = find_gathered(snapshot_, plan_);
  note_left_out();
}

void Draft::settle_single_values() {
  std::map<rdf::Term, rdf::Terms> lines;
  if (plan_.members.size() == 1) lines[plan_.master()] = plan_.members;
  for (const auto& [iri, successor] : plan_.retired) {
    lines.try_emplace(successor, 1, successor).first->second.push_back(iri);
  }
  SingleValues values(snapshot_, plan_, *this, now_);
  for (const auto& [successor, line] : lines) values.settle(line, contains(stamped_, successor));
}

void Draft::note_left_out() {
  for (const auto& [iri, successor] : plan_.retired) {
    for (const rdf::Term* resource : {&iri, &successor}) {
      for (const rdf::Quad& quad : snapshot_.hidden(*resource))
        plan_.left_out.push_back(quad.graph);
    }
  }
  sort_unique(plan_.left_out);
}

void Draft::work_out_change() {
  // `going` gathers every stored quad that an edit touches, and `coming` what stands in its place.
  constexpr size_t kUsualQuads = 127;
  std::array<std::byte, 1 << 14> room;
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  using QuadSet = std::pmr::unordered_set<rdf::Quad, rdf::QuadHash>;
  QuadSet going(dropped_.begin(), dropped_.end(), kUsualQuads, &memory);
  QuadSet coming(kUsualQuads, &memory);
  std::pmr::unordered_set<rdf::Term, rdf::TermHash> subjects(&memory);
  for (const rdf::Quad& quad : added_) {
    coming.insert(renamed(quad, successors_));
    subjects.insert(quad.subject);
  }
  const auto move = [&](const rdf::Quad& quad) {
    if (!going.insert(quad).second) return;
    rdf::Quad moved = renamed(quad, successors_);
    if (moved.predicate != rdf::kSameAs || moved.subject != moved.object) {
      coming.insert(std::move(moved));
    }
  };
  for (const auto& [iri, successor] : plan_.retired) {
    for (const rdf::Quad& quad : snapshot_.about(iri)) {
      if (belongs_to_tombstone(snapshot_, quad)) continue;
      move(quad);
      if (iri.is_iri()) coming.insert({iri, rdf::kSameAs, successor, quad.graph});
    }
    std::ranges::for_each(snapshot_.toward(iri), move);
    if (snapshot_.profile().writes_tombstones && iri.is_iri()) {
      for (rdf::Quad& quad : tombstones_for(snapshot_, iri, time_near(snapshot_, {iri}, now_))) {
        coming.insert(std::move(quad));
      }
    }
    subjects.insert({iri, successor});
  }

  for (const auto& [iri, successor] : plan_.retired) {
    std::ranges::copy_if(
        snapshot_.about(iri), std::back_inserter(plan_.earlier_links),
        [&](const rdf::Quad& quad) { return belongs_to_tombstone(snapshot_, quad); });
  }
  sort_unique(plan_.earlier_links);

  rdf::Quads sources;
  for (const rdf::Term& subject : subjects) {
    for (const rdf::Quad& quad : snapshot_.about(subject)) {
      if (rdf::is_fragile(quad.object)) sources.push_back(quad);
      if (coming.erase(quad) > 0) going.erase(quad);
    }
  }
  std::erase_if(coming, [&](const rdf::Quad& quad) {
    const bool is_stored = subjects.contains(quad.object) && snapshot_.has_link(quad);
    if (is_stored) going.erase(quad);
    return is_stored;
  });

  rdf::Change& change = plan_.change;
  change.add.assign(coming.begin(), coming.end());
  for (const rdf::Quad& quad : going) {
    (makes_findable(quad) ? change.remove_last : change.remove).push_back(quad);
  }
  for (rdf::Quads* quads : {&change.add, &change.remove, &change.remove_last}) {
    std::sort(quads->begin(), quads->end());
  }
  change.moves = rdf::trace_moves(change.add, sources);
}

}  // namespace reconciler::merge
