#pragma once

#include "reconciler/service/registry/registry.hpp"
#include "reconciler/service/view/single_view.hpp"

/// The Reconciliation Service API 0.2, as docs/search.md describes it. Arguments and results have
/// the specification's shapes, and bad ones throw an `Error` that names the place.
namespace reconciler::service::reconcile {

/// Of queries in a batch, and of ids in a request for data.
inline constexpr size_t kLargestBatch = 1000;

struct Settings {
  /// From the `[reconcile]` section.
  static Settings read(const config::Section& settings);

  bool gives_national_numbers = false;
};

/// Masters or persons, for the length of one request.
class Collection;
using Opened = std::shared_ptr<const Collection>;

Opened open_masters(view::SingleView& view, const Settings& settings);
/// Throws `Unavailable` if the persons are still being read after a while.
Opened open_persons(Registry& registry, const merge::Profile& profile,
                    const match::Settings& matching, const Settings& settings);
/// Starts that reading, and does not wait for it.
void prepare_persons(Registry& registry, const merge::Profile& profile,
                     const match::Settings& matching);

/// The one type of a collection's entities, as `id` and `name`.
Described type_of_masters();
Described type_of_persons(const merge::Profile& profile);

Described answer_queries(const Collection& collection, const nlohmann::json& batch);
Described extend(const Collection& collection, const nlohmann::json& request);
Described suggest_entities(const Collection& collection, const std::string& prefix, size_t cursor);
Described suggest_properties(const Collection& collection, const std::string& prefix,
                             size_t cursor);
/// The properties that `extend` gives values for.
Described propose_properties(const Collection& collection, size_t limit);
/// A page of HTML. Throws `NotFound`.
std::string preview(const Collection& collection, const std::string& id);

}  // namespace reconciler::service::reconcile
