#include "recovery.hpp"

#include <nlohmann/json.hpp>

#include "batch.hpp"
#include "reconciler/merge/reliance.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::service {
namespace {

bool is_among(const rdf::Quads& quads, const rdf::QuadSet& set) {
  return std::all_of(quads.begin(), quads.end(),
                     [&](const rdf::Quad& quad) { return set.contains(quad); });
}

/// As much of what a plan relies on as the journal knows: its additions, and the master as it was.
rdf::Quads what_must_stay(const merge::Plan& plan, const merge::Profile& profile) {
  rdf::Quads quads = merge::standing_in_for_retired(plan, profile);
  quads.insert(quads.end(), plan.change.add.begin(), plan.change.add.end());
  std::copy_if(plan.records.begin(), plan.records.end(), std::back_inserter(quads),
               [&](const rdf::Quad& quad) { return quad.subject == plan.master(); });
  return quads;
}

rdf::TermSet described_masters(store::QuadStore& store, const state::Entries& entries) {
  rdf::Terms masters;
  for (const state::Entry& entry : entries) masters.push_back(entry.plan.master());
  merge::sort_unique(masters);
  rdf::TermSet described;
  for (const rdf::Quad& quad : store.mentioning(masters)) described.insert(quad.subject);
  return described;
}

/// Somebody has deleted these links to members and left their moved copies, which are theirs now:
/// taking one back would leave its subject linking to nobody.
void disown_copies(merge::Plan& plan, const rdf::Quads& deleted_links) {
  for (const rdf::Quad& link : deleted_links) {
    if (!merge::contains(plan.members, link.object)) continue;
    std::erase_if(plan.change.add, [&](const rdf::Quad& copy) {
      return merge::contains(plan.members, copy.object) &&
             link == rdf::Quad{copy.subject, copy.predicate, link.object, copy.graph};
    });
  }
}

}  // namespace

void keep_links_of_deleted_members(store::QuadStore& store, merge::Plan& plan,
                                   const rdf::Quads& missing) {
  rdf::TermSet deleted;
  for (const rdf::Quad& quad : missing) {
    if (quad.predicate == rdf::kType && quad.subject != plan.master()) deleted.insert(quad.subject);
  }
  rdf::Quads links = missing;
  std::erase_if(links, [&](const rdf::Quad& quad) {
    return !deleted.contains(quad.object) || !merge::contains(plan.members, quad.object);
  });
  rdf::Terms subjects;
  for (const rdf::Quad& link : links) subjects.push_back(link.subject);
  merge::sort_unique(subjects);
  const rdf::QuadSet ours(plan.change.add.begin(), plan.change.add.end());
  rdf::TermSet still_there;
  for (const rdf::Quad& quad : store.mentioning(subjects)) {
    if (!ours.contains(quad)) still_there.insert(quad.subject);
  }
  std::erase_if(links, [&](const rdf::Quad& link) { return !still_there.contains(link.subject); });
  disown_copies(plan, links);
}

SortedOut sort_out(store::QuadStore& store, const merge::Profile& profile, state::Entries pending) {
  rdf::Quads additions;
  rdf::Quads removals;
  rdf::Quads staying;
  for (const state::Entry& entry : pending) {
    for (rdf::Quad& quad : what_must_stay(entry.plan, profile)) staying.push_back(std::move(quad));
    additions.insert(additions.end(), entry.plan.change.add.begin(), entry.plan.change.add.end());
    for (rdf::Quad& quad : entry.plan.change.removals()) removals.push_back(std::move(quad));
  }
  const rdf::QuadSet not_yet_removed = store.present(removals);
  rdf::QuadSet accounted_for = store.present(staying);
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
    const bool has_added =
        has_master && is_among(what_must_stay(entry.plan, profile), accounted_for);
    // Once a loser is gone, the additions are all that is left of it, whoever removed it.
    const bool lost_a_member = std::any_of(
        change.remove_last.begin(), change.remove_last.end(), [&](const rdf::Quad& quad) {
          return quad.predicate == rdf::kType && !not_yet_removed.contains(quad);
        });
    const bool can_start_over = entry.status == state::Status::Adding
                                    ? !(has_added && lost_a_member)
                                    : !has_added && is_among(change.removals(), not_yet_removed);
    if (can_start_over) {
      rdf::Quads deleted = change.removals();
      std::erase_if(deleted, [&](const rdf::Quad& quad) { return unedited.contains(quad); });
      disown_copies(entry.plan, deleted);
      sorted.to_plan_again.push_back(std::move(entry));
      continue;
    }
    entry.status = has_added ? state::Status::Removing : state::Status::Incomplete;
    if (!has_added) {
      entry.note.message =
          "What it had added was edited before it ended, so it removed nothing more";
      if (!is_among(merge::standing_in_for_retired(entry.plan, profile), accounted_for))
        entry.note.reason = kMasterDeleted;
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
    Task& task =
        tasks.emplace_back(Task{.kind = entry.kind,
                                .group = {entry.plan.key, entry.plan.members, entry.plan.is_named},
                                .choices = {entry.plan.master()},
                                .trigger = entry.trigger,
                                .job = entry.job,
                                .review = entry.review,
                                .is_confirmed = true,
                                .retake = true,
                                .by = entry.by});
    if (entry.kind != state::Kind::Undo) continue;
    task.undoes = std::make_shared<state::Entry>(journal.find(entry.undoes).value());
    task.afterwards = kAfterUndo.find(entry.note.reason).value();
    task.force = entry.trigger != kPlainUndo;
    task.stuck = stuck;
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
