#include "late_links.hpp"

#include "reconciler/service/registry/history.hpp"

namespace reconciler::service {
namespace {

Task late_task(Task task, state::Kind kind, const rdf::Term& living, rdf::Terms retired) {
  task.kind = kind;
  retired.insert(retired.begin(), living);
  task.group.members = std::move(retired);
  task.choices.master = living;
  return task;
}

}  // namespace

Tasks late_link_tasks(state::Journal& journal, const merge::Profile& profile, rdf::Terms iris,
                      const Task& pattern) {
  iris = journal.perhaps_retired(std::move(iris));
  merge::sort_unique(iris);
  std::map<rdf::Term, rdf::Terms> persons;
  Tasks nodes;
  for (const rdf::Term& iri : iris) {
    const Resolution resolution = resolve(journal, iri);
    if (resolution.merges.empty() || resolution.profile != profile.name) continue;
    if (resolution.is_node) {
      nodes.push_back(late_task(pattern, state::Kind::LateNode, resolution.living, {iri}));
    } else {
      persons[resolution.living].push_back(iri);
    }
  }
  Tasks tasks;
  for (auto& [master, retired] : persons)
    tasks.push_back(late_task(pattern, state::Kind::LateLinks, master, retired));
  tasks.insert(tasks.end(), nodes.begin(), nodes.end());
  return tasks;
}

}  // namespace reconciler::service
