#pragma once

#include <nlohmann/json_fwd.hpp>
#include <set>

#include "reconciler/state/job_table.hpp"
#include "reconciler/state/journal.hpp"
#include "reconciler/store/quad_store.hpp"

namespace reconciler::service {

/// What a sweep or a report has seen of the store, so that "nothing to merge" can be believed.
class Findings {
 public:
  explicit Findings(const merge::Profile& profile) : profile_(profile) {}

  /// Counts the listing's persons and keys, and returns its groups.
  std::vector<merge::Group> groups_in(store::Listing listing);
  /// Notes the graphs that a plan writes to and leaves out.
  void note(const state::Entry& entry);

  /// `persons` and `keys`, a `warning` if there are none, and if wanted the `graphs`.
  nlohmann::ordered_json describe(bool with_graphs) const;
  /// Makes that the job's findings.
  void publish(state::Job& job, bool with_graphs) const;

 private:
  struct Writes {
    size_t added = 0;
    size_t removed = 0;
  };

  nlohmann::ordered_json describe_graphs() const;

  const merge::Profile& profile_;
  size_t persons_ = 0;
  size_t keys_ = 0;
  std::string warning_;
  std::map<rdf::Term, Writes> written_;
  std::set<rdf::Term> left_out_;
};

/// What `Findings::describe` gave, as lines for a person to read.
std::string summarise_findings(const nlohmann::ordered_json& findings);

}  // namespace reconciler::service
