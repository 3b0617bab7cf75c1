#include "reconciler/service/registry/delta.hpp"

#include <simdjson.h>

#include "reconciler/base/error.hpp"
#include "reconciler/merge/snapshot.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::service {
namespace {

using JsonValue = simdjson::dom::element;

constexpr size_t kDeltaDepth = 64;

bool triggers(std::string_view predicate, std::string_view object, const merge::Profile& profile) {
  return predicate == profile.key_field().value() || predicate == profile.key_value.value() ||
         (predicate == rdf::kType.value() && object == profile.type.value());
}

class DeltaReader {
 public:
  explicit DeltaReader(const merge::Profile& profile) : profile_(profile) {}

  rdf::Terms read(JsonValue root) {
    JsonValue genesis;
    simdjson::dom::array change_sets;
    if (root["delta"].get(genesis) == simdjson::SUCCESS) {
      read_change_set(genesis, "delta", /*is_genesis=*/true);
    } else if (root.get(change_sets) == simdjson::SUCCESS) {
      size_t index = 0;
      for (const JsonValue change_set : change_sets) {
        read_change_set(change_set, fmt::format("[{}]", index++), /*is_genesis=*/false);
      }
    } else {
      throw Error(Fault::BadInput, "A delta is a list of change sets, or an object with \"delta\"");
    }
    merge::sort_unique(subjects_);
    return std::move(subjects_);
  }

 private:
  void read_change_set(JsonValue change_set, const std::string& place, bool is_genesis) {
    simdjson::dom::array inserts;
    const auto outcome = change_set["inserts"].get(inserts);
    if (outcome == simdjson::NO_SUCH_FIELD && change_set["deletes"].is_array()) return;
    if (outcome != simdjson::SUCCESS) {
      throw Error(Fault::BadInput, "In the delta, {}.inserts must be a list", place);
    }
    size_t index = 0;
    for (const JsonValue quad : inserts) {
      const auto part = [&](std::string_view name) {
        std::string_view text;
        if (is_genesis) name = name.substr(0, 1);
        if ((is_genesis ? quad[name] : quad[name]["value"]).get(text) != simdjson::SUCCESS) {
          throw Error(Fault::BadInput, "In the delta, {}.inserts[{}].{}{} must be a string", place,
                      index, name, is_genesis ? "" : ".value");
        }
        return text;
      };
      const std::string_view subject = part("subject");
      const std::string_view predicate = part("predicate");
      // Only a type's object is read; the proxies pass other values on as any kind of JSON.
      const bool needs_object =
          predicate == rdf::kType.value() || quad[is_genesis ? "o" : "object"].error();
      if (triggers(predicate, needs_object ? part("object") : "", profile_)) {
        subjects_.push_back(rdf::Term::iri(subject));
      }
      ++index;
    }
  }

  const merge::Profile& profile_;
  rdf::Terms subjects_;
};

}  // namespace

rdf::Terms triggered_by(const rdf::Quads& inserted, const merge::Profile& profile) {
  rdf::Terms subjects;
  for (const rdf::Quad& quad : inserted) {
    if (triggers(quad.predicate.value(), quad.object.value(), profile))
      subjects.push_back(quad.subject);
  }
  merge::sort_unique(subjects);
  return subjects;
}

rdf::Terms triggered_by_delta(std::string_view json, const merge::Profile& profile) {
  if (json.empty()) {
    throw Error(Fault::BadInput, "The delta is empty: its rule needs resourceFormat: 'v0.0.1'");
  }
  simdjson::dom::parser parser;
  JsonValue root;
  auto outcome = parser.allocate(json.size(), kDeltaDepth);
  if (outcome == simdjson::SUCCESS) outcome = parser.parse(json.data(), json.size()).get(root);
  if (outcome != simdjson::SUCCESS) {
    throw Error(Fault::BadInput, "The delta is not JSON of at most {} levels: {}", kDeltaDepth,
                simdjson::error_message(outcome));
  }
  return DeltaReader(profile).read(root);
}

}  // namespace reconciler::service
