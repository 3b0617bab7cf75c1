#include "recovery.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/state/reviews.hpp"

namespace reconciler::service {
namespace {

bool is_among(const rdf::Quads& quads, const rdf::QuadSet& set) {
  return std::all_of(quads.begin(), quads.end(),
                     [&](const rdf::Quad& quad) { return set.contains(quad); });
}

rdf::TermSet described_masters(store::QuadStore& store, const state::Entries& entries) {
  rdf::Terms masters;
  for (const state::Entry& entry : entries) masters.push_back(entry.plan.master());
  merge::sort_unique(masters);
  rdf::TermSet described;
  for (const rdf::Quad& quad : store.mentioning(masters)) described.insert(quad.subject);
  return described;
}

/// Where somebody has deleted a link to a member and left its moved copy, the copy is theirs now:
/// taking it back would leave them linking to nobody.
void disown_only_links(merge::Plan& plan, const rdf::QuadSet& unedited) {
  for (const rdf::Quad& link : plan.change.removals()) {
    if (unedited.contains(link) || !merge::contains(plan.members, link.object)) continue;
    std::erase_if(plan.change.add, [&](const rdf::Quad& copy) {
      return merge::contains(plan.members, copy.object) &&
             link == rdf::Quad{copy.subject, copy.predicate, link.object, copy.graph};
    });
  }
}

}  // namespace

SortedOut sort_out(store::QuadStore& store, state::Entries pending) {
  rdf::Quads additions;
  rdf::Quads removals;
  for (const state::Entry& entry : pending) {
    additions.insert(additions.end(), entry.plan.change.add.begin(), entry.plan.change.add.end());
    for (rdf::Quad& quad : entry.plan.change.removals()) removals.push_back(std::move(quad));
  }
  const rdf::QuadSet not_yet_removed = store.present(removals);
  rdf::QuadSet accounted_for = store.present(additions);
  accounted_for.insert(removals.begin(),
                       removals.end());  // One entry may remove what another adds.
  rdf::QuadSet unedited = not_yet_removed;
  unedited.insert(additions.begin(), additions.end());  // These may never have arrived.
  const rdf::TermSet described = described_masters(store, pending);

  SortedOut sorted;
  for (state::Entry& entry : pending) {
    const rdf::Change& change = entry.plan.change;
    const bool has_master =
        entry.kind == state::Kind::Undo || described.contains(entry.plan.master());
    const bool has_added = has_master && is_among(change.add, accounted_for);
    // Once a loser is gone, the additions are all that is left of it, whoever removed it.
    const bool lost_a_member = std::any_of(
        change.remove_last.begin(), change.remove_last.end(), [&](const rdf::Quad& quad) {
          return quad.predicate == rdf::kType && !not_yet_removed.contains(quad);
        });
    const bool can_start_over = entry.status == state::Status::Adding
                                    ? !(has_added && lost_a_member)
                                    : !has_added && is_among(change.removals(), not_yet_removed);
    if (can_start_over) {
      disown_only_links(entry.plan, unedited);
      sorted.to_plan_again.push_back(std::move(entry));
      continue;
    }
    entry.status = has_added ? state::Status::Removing : state::Status::Incomplete;
    if (!has_added) {
      entry.note.message =
          "What it had added was edited before it ended, so it removed nothing more";
      entry.plan.change = {};
    }
    sorted.to_finish.push_back(std::move(entry));
  }
  return sorted;
}

merge::Profile with_strategy_of(const std::optional<state::Job>& job, merge::Profile profile) {
  const std::string strategy = job ? nlohmann::json::parse(job->options).value("strategy", "") : "";
  if (!strategy.empty()) profile.strategy = merge::strategy_named(strategy);
  return profile;
}

Tasks resumed_tasks(const state::Entries& entries, state::Journal& journal) {
  const auto stuck = std::make_shared<std::set<int64_t>>();
  Tasks tasks;
  for (const state::Entry& entry : entries) {
    Task& task = tasks.emplace_back(Task{.kind = entry.kind,
                                         .group = {entry.plan.key, entry.plan.members},
                                         .choices = {entry.plan.master()},
                                         .trigger = entry.trigger,
                                         .job = entry.job,
                                         .review = entry.review,
                                         .retake = true});
    if (entry.kind != state::Kind::Undo) continue;
    task.undoes = std::make_shared<state::Entry>(journal.find(entry.undoes).value());
    task.hold_after_undo = entry.note.reason == state::kUndoneReason;
    if (entry.job != 0) task.stuck = stuck;
  }
  return tasks;
}

merge::Choices choices_after_edits(const merge::Snapshot& snapshot, const merge::Plan& plan) {
  merge::Choices choices{plan.master()};
  for (const rdf::Quad& choice : plan.chosen)
    choices.values[choice.predicate].push_back(choice.object);
  const rdf::QuadSet before(plan.records.begin(), plan.records.end());
  const merge::Profile& profile = snapshot.profile();
  rdf::TermSet edited;
  for (const rdf::Term& member : plan.members) {
    std::map<rdf::Term, rdf::Quads> edits;
    for (const rdf::Quad& quad : snapshot.about(member)) {
      const bool is_field = merge::contains(profile.fields, quad.predicate) ||
                            merge::contains(profile.node_links, quad.predicate);
      if (is_field && !before.contains(quad)) edits[quad.predicate].push_back(quad);
    }
    for (const auto& [field, quads] : edits) {
      if (!edited.insert(field).second) continue;
      rdf::Terms& values = choices.values[field] = {};
      for (const rdf::Quad& quad : quads) values.push_back(quad.object);
      if (profile.links_node(field)) values.resize(1);
    }
  }
  return choices;
}

}  // namespace reconciler::service
