#include "reconciler/service/registry/task.hpp"

#include <fmt/format.h>

#include "reconciler/base/error.hpp"
#include "reconciler/merge/undo.hpp"

namespace reconciler::service {
namespace {

using state::Entry;
using state::Kind;
using state::Status;

merge::Moment this_second() {
  return merge::Moment(std::chrono::seconds(state::now() / state::kSecond));
}

Entry held_entry(Entry entry, const merge::Snapshot& snapshot, const merge::Group& group,
                 const Task& task, merge::Hold hold) {
  entry.status = Status::Held;
  entry.note = std::move(hold);
  entry.plan = merge::describe_group(snapshot, group, task.choices.master);
  return entry;
}

std::optional<Entry> plan_merge_task(const merge::Snapshot& snapshot, const Task& task) {
  const auto group = task.review != 0 ? task.group : merge::confirm_group(snapshot, task.group);
  const auto is_person = [&](const rdf::Term& member) { return snapshot.has_type(member); };
  if (!group || !std::all_of(group->members.begin(), group->members.end(), is_person))
    return std::nullopt;
  Entry entry = entry_for(task, snapshot.profile());
  if (auto hold = task.review != 0 ? std::nullopt : merge::reason_to_hold(snapshot, *group)) {
    return held_entry(std::move(entry), snapshot, *group, task, std::move(*hold));
  }
  entry.plan = merge::plan_merge(snapshot, *group, this_second(), task.choices);
  return entry;
}

Entry refused(Entry entry, merge::Hold reason) {
  entry.status = Status::Failed;
  entry.note = std::move(reason);
  entry.plan = {.key = entry.plan.key, .members = entry.plan.members, .is_named = true};
  return entry;
}

rdf::Term value_spelt(const merge::Snapshot& snapshot, const rdf::Terms& members,
                      const rdf::Term& field, const std::string& text) {
  for (const rdf::Term& member : members) {
    for (const rdf::Quad& quad : snapshot.about(member)) {
      if (quad.predicate == field && quad.object.name() == text) return quad.object;
    }
  }
  return {};
}

Entry plan_named_task(const merge::Snapshot& snapshot, const Task& task) {
  merge::Group group = task.group;
  std::stable_partition(group.members.begin(), group.members.end(),
                        [&](const auto& it) { return it == task.choices.master; });
  group.key = merge::main_key_of(snapshot, group.members);
  Entry entry = entry_for(task, snapshot.profile());
  if (auto reason = merge::reason_to_refuse_named(snapshot, group.members))
    return refused(std::move(entry), *reason);
  if (!task.is_confirmed && task.review == 0) {
    if (auto doubt = merge::reason_to_confirm_named(snapshot, group.members))
      return held_entry(std::move(entry), snapshot, group, task, std::move(*doubt));
  }
  merge::Choices choices = task.choices;
  for (const auto& [field, text] : task.wanted) {
    const rdf::Term value = value_spelt(snapshot, group.members, field, text);
    if (!value)
      return refused(std::move(entry), {"value", fmt::format("No member has that value for {}.",
                                                             rdf::text_of(field))});
    choices.values[field] = {value};
  }
  entry.plan = merge::plan_named_merge(snapshot, group, this_second(), choices);
  for (const auto& [field, text] : task.wanted) {
    const auto wins = [&, &field = field](const rdf::Quad& it) {
      return it.predicate == field && it.object == choices.values[field].front();
    };
    if (group.members.size() == 1 || std::ranges::any_of(entry.plan.chosen, wins)) continue;
    return refused(
        std::move(entry),
        {"value",
         fmt::format(
             "{} must be a field of the profile, with a value from a graph that holds the key.",
             rdf::text_of(field))});
  }
  return entry;
}

std::optional<Entry> plan_late_task(const merge::Snapshot& snapshot, const Task& task) {
  const rdf::Term& living = task.group.members.front();
  // If the successor has been deleted since, the statements are safer where they are.
  if (snapshot.about(living).empty()) return std::nullopt;
  Entry entry = entry_for(task, snapshot.profile());
  if (task.kind == Kind::LateNode) {
    entry.plan =
        merge::plan_late_node(snapshot, {task.group.members.back(), living}, this_second());
    return entry;
  }
  merge::Group group{merge::main_key_of(snapshot, {living}), task.group.members};
  std::erase_if(group.members, [&](const rdf::Term& member) {
    return member != living && merge::was_never_retired(snapshot, member);
  });
  if (group.members.size() < 2) return std::nullopt;
  if (auto doubt =
          task.review != 0 ? std::nullopt : merge::reason_to_hold_late(snapshot, group.members)) {
    return held_entry(std::move(entry), snapshot, group, task, std::move(*doubt));
  }
  entry.plan = merge::plan_late_merge(snapshot, group, this_second(), task.choices);
  return entry;
}

Entry plan_undo_task(const merge::Snapshot& snapshot, const Task& task) {
  const merge::Plan& merged = task.undoes->plan;
  Entry entry = entry_for(task, snapshot.profile());
  const rdf::Quads conflicts = merge::find_conflicts(snapshot, merged);
  entry.plan = merge::plan_undo(snapshot, merged);
  if (conflicts.empty() || task.force) return entry;
  entry.plan.change = {};
  entry.status = Status::Failed;
  entry.note = {
      "conflict",
      fmt::format(
          "{} quads of merge {} have been changed, deleted or buried under a tombstone since, "
          "such as: {} With force, the undo leaves those edits and restores the rest; "
          "its dry run shows what stays",
          conflicts.size(), task.undoes->id, rdf::text_of(conflicts.front()))};
  return entry;
}

rdf::Terms nodes_for(std::span<const Task> tasks, const merge::Snapshot& snapshot) {
  rdf::Terms nodes;
  for (const Task& task : tasks) {
    if (task.undoes) {
      for (rdf::Term& subject : merge::edited_subjects(snapshot, task.undoes->plan))
        nodes.push_back(std::move(subject));
      continue;
    }
    for (const rdf::Term& member : task.group.members) {
      for (rdf::Term& node : snapshot.nodes_of(member)) nodes.push_back(std::move(node));
    }
  }
  return nodes;
}

}  // namespace

Tasks tasks_for(std::vector<merge::Group> groups, const Task& pattern) {
  Tasks tasks(groups.size(), pattern);
  for (size_t index = 0; index < groups.size(); ++index)
    tasks[index].group = std::move(groups[index]);
  return tasks;
}

Task undo_task(Entry merged, Task pattern) {
  if (merged.expired) {
    throw Error(Fault::Conflict, "Merge {} is past the retention period, and cannot be undone",
                merged.id);
  }
  pattern.kind = Kind::Undo;
  pattern.group = {merged.plan.key, merged.plan.members};
  pattern.undoes = std::make_shared<Entry>(std::move(merged));
  return pattern;
}

void learn_new(rdf::Terms resources, store::QuadSource& store, merge::Snapshot& snapshot) {
  rdf::TermSet seen;
  std::erase_if(resources, [&](const rdf::Term& resource) {
    return snapshot.knows(resource) || !seen.insert(resource).second;
  });
  snapshot.learn(resources, store.mentioning(resources), [&](const rdf::Terms& graphs) {
    return store.excluded_among(snapshot.profile(), graphs);
  });
}

rdf::Terms persons_of(std::span<const Task> tasks) {
  rdf::Terms persons;
  for (const Task& task : tasks) {
    const rdf::Terms own =
        task.undoes ? merge::resources_of(task.undoes->plan) : task.group.members;
    persons.insert(persons.end(), own.begin(), own.end());
  }
  return persons;
}

void read_for(std::span<const Task> tasks, store::QuadSource& store, merge::Snapshot& snapshot) {
  learn_new(persons_of(tasks), store, snapshot);
  read_nodes_for(tasks, store, snapshot);
}

void read_nodes_for(std::span<const Task> tasks, store::QuadSource& store,
                    merge::Snapshot& snapshot) {
  // Each read shows one more step of the way to the key.
  const auto steps = std::max<ptrdiff_t>(std::ssize(snapshot.profile().key_path) - 1, 1);
  for (ptrdiff_t step = 0; step < steps; ++step)
    learn_new(nodes_for(tasks, snapshot), store, snapshot);
}

Entry entry_for(const Task& task, const merge::Profile& profile) {
  Entry entry{.kind = task.kind, .trigger = task.trigger, .job = task.job, .review = task.review};
  entry.plan = {
      .key = task.group.key, .members = task.group.members, .is_named = task.group.is_named};
  entry.by = task.by;
  entry.profile = profile.name;
  if (task.undoes) {
    entry.undoes = task.undoes->id;
    entry.note.reason = kAfterUndo(task.afterwards);
  }
  return entry;
}

std::optional<Entry> plan_task(const merge::Snapshot& snapshot, const Task& task) {
  if (task.kind == Kind::Undo) {
    const merge::Plan& merged = task.undoes->plan;
    rdf::Terms resources = merge::edited_subjects(snapshot, merged);
    for (rdf::Term& resource : merge::resources_of(merged))
      resources.push_back(std::move(resource));
    const auto is_in_full_view = [&](const rdf::Term& it) { return snapshot.hidden(it).empty(); };
    return std::ranges::all_of(resources, is_in_full_view)
               ? plan_undo_task(snapshot, task)
               : plan_undo_task(snapshot.unfiltered(resources), task);
  }
  auto entry = task.group.is_named        ? plan_named_task(snapshot, task)
               : task.kind == Kind::Merge ? plan_merge_task(snapshot, task)
                                          : plan_late_task(snapshot, task);
  if (entry && entry->status == Status::Planned && entry->plan.change.empty()) return std::nullopt;
  return entry;
}

}  // namespace reconciler::service
