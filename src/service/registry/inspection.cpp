#include "reconciler/service/registry/inspection.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/merge/tombstone.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::service {
namespace {

constexpr size_t kLeadsPerSnapshot = 2000;

/// The store gives leads, and only those are read.
class Inspector {
 public:
  Inspector(store::QuadIndex& store, const merge::Profile& profile,
            const std::function<void(state::Entries)>& visit)
      : store_(store), profile_(profile), visit_(visit) {}

  /// Returns the number of resources.
  size_t find_invalid_keys() {
    const store::Listing listing = store_.list_keys(profile_);
    merge::find_invalid_keys(profile_, listing.keys, flaws_);
    report();
    return listing.persons;
  }

  void find_several_values() {
    rdf::Terms predicates = merge::expected_once(profile_);
    std::ranges::copy(profile_.node_values, std::back_inserter(predicates));
    in_portions(store_.with_several(predicates),
                [&](merge::Snapshot& snapshot, const rdf::Terms& some) {
                  const Task task{.group = {.members = some}};
                  read_for({&task, 1}, store_, snapshot);
                  for (const rdf::Term& resource : some)
                    merge::find_several_values(snapshot, resource, flaws_);
                });
  }

  void find_retired_links() {
    in_portions(
        store_.aliases_in_use(profile_), [&](merge::Snapshot& snapshot, const rdf::Terms& some) {
          for (rdf::Terms next = some; !next.empty(); next = unread_successors(snapshot, next))
            learn_new(next, store_, snapshot);
          for (const rdf::Term& alias : some) merge::find_retired_links(snapshot, alias, flaws_);
        });
  }

  void find_twins() {
    for (const merge::Dependent& kind : profile_.dependents) {
      rdf::Terms leads = store_.sharing(kind.identified_by[0], kind.identified_by[1]);
      merge::sort_unique(leads);
      merge::Snapshot snapshot(profile_);
      learn_new(leads, store_, snapshot);
      merge::find_twins(snapshot, kind, leads, flaws_);
      report();
    }
  }

 private:
  static rdf::Terms unread_successors(const merge::Snapshot& snapshot, const rdf::Terms& aliases) {
    rdf::Terms successors;
    for (const rdf::Term& alias : aliases) {
      if (merge::is_described(snapshot, alias)) continue;
      for (const rdf::Quad& quad : snapshot.about(alias)) {
        if (quad.predicate == rdf::kSameAs && quad.object.is_iri() && !snapshot.knows(quad.object))
          successors.push_back(quad.object);
      }
    }
    return successors;
  }

  void in_portions(rdf::Terms leads,
                   const std::function<void(merge::Snapshot&, const rdf::Terms&)>& look) {
    merge::sort_unique(leads);
    for (auto next = leads.begin(); next != leads.end(); report()) {
      const auto end = next + std::min<size_t>(kLeadsPerSnapshot, leads.end() - next);
      merge::Snapshot snapshot(profile_);
      look(snapshot, {std::exchange(next, end), end});
    }
  }

  void report() {
    state::Entries findings;
    for (merge::Flaw& flaw : std::exchange(flaws_, {})) {
      state::Entry& finding = findings.emplace_back(state::Entry{.kind = state::Kind::Finding});
      finding.profile = profile_.name;
      finding.note = std::move(flaw.note);
      finding.plan = std::move(flaw.shown);
    }
    visit_(std::move(findings));
  }

  store::QuadIndex& store_;
  const merge::Profile& profile_;
  const std::function<void(state::Entries)>& visit_;
  merge::Flaws flaws_;
};

}  // namespace

size_t inspect(store::QuadIndex& store, const std::vector<const merge::Profile*>& profiles,
               const std::function<void(state::Entries)>& visit) {
  size_t resources = 0;
  Inspector(store, *profiles.front(), visit).find_retired_links();  // They are of no class.
  for (const merge::Profile* profile : profiles) {
    Inspector inspector(store, *profile, visit);
    inspector.find_several_values();
    inspector.find_twins();
    resources += inspector.find_invalid_keys();
  }
  return resources;
}

std::optional<NamedMerge> repair_of(const state::Entry& finding) {
  if (finding.plan.members.size() < 2 && finding.plan.chosen.empty()) return std::nullopt;
  NamedMerge repair{finding.plan.members};
  for (const rdf::Quad& proposed : finding.plan.chosen)
    repair.values[proposed.predicate] = proposed.object.name();
  return repair;
}

Described describe_finding(const state::Entry& finding) {
  Described described = {{"id", id_or_null(finding.id)},
                         {"kind", state::kKinds(finding.kind)},
                         {"reason", finding.note.reason},
                         {"message", finding.note.message},
                         {"profile", finding.profile},
                         {"key", finding.plan.key},
                         {"members", Described::array()},
                         {"statements", Described::array()},
                         {"repair", nullptr}};
  for (const rdf::Term& member : finding.plan.members)
    described["members"].push_back(member.name());
  for (const auto& [subject, predicate, object, graph] : finding.plan.records) {
    described["statements"].push_back({{"subject", subject.name()},
                                       {"predicate", predicate.name()},
                                       {"value", object.name()},
                                       {"graph", graph ? Described(graph.name()) : Described()}});
  }
  if (const auto repair = repair_of(finding)) described["repair"] = as_json(*repair);
  return described;
}

int64_t submit_inspection(Registry& registry, const std::string& profile) {
  registry.options.profiles.named(profile);
  return registry.jobs.submit("inspection", {{"profile", profile}}, "request");
}

void run_inspection(Registry& registry, JobRun& run) {
  const auto profiles =
      registry.options.profiles.chosen(run.options().at("profile").get<std::string>());
  registry.store.ping();
  state::Journal& journal = registry.state.journal;
  run.patiently([&] {
    journal.retract_plans(run.job.id);
    run.job.counts = {{"findings", 0}};
    const size_t resources = inspect(registry.store, profiles, [&](state::Entries findings) {
      registry.state.database.transaction([&] {
        for (state::Entry& finding : findings) {
          finding.job = run.job.id;
          journal.add(finding);
        }
      });
      run.checkpoint();
    });
    run.job.counts["persons"] = static_cast<int64_t>(resources);
  });
}

}  // namespace reconciler::service
