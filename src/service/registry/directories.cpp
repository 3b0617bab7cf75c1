#include "reconciler/service/registry/directories.hpp"

#include "directory_keeper.hpp"

namespace reconciler::service {

Directories::Directories(store::QuadStore& store, const merge::Profiles& profiles,
                         const std::filesystem::path& state_file) {
  for (const merge::Profile& profile : profiles)
    keepers_.push_back(std::make_unique<DirectoryKeeper>(store, profile, state_file));
}

Directories::~Directories() = default;

DirectoryKeeper& Directories::of(const merge::Profile& profile) const {
  return **std::ranges::find(keepers_, profile.name,
                             [](const auto& keeper) { return keeper->profile.name; });
}

void Directories::notice(std::string_view subject, std::string_view predicate,
                         std::string_view object) const {
  for (const auto& keeper : keepers_) keeper->notice(subject, predicate, object);
}

void Directories::notice(const rdf::Quads& quads) const {
  for (const rdf::Quad& quad : quads)
    notice(quad.subject.name(), quad.predicate.value(), quad.object.value());
}

void Directories::look_again(const rdf::Terms& persons, const std::string& key) const {
  for (const auto& keeper : keepers_) keeper->look_again(persons, key);
}

void Directories::stop() const {
  for (const auto& keeper : keepers_) keeper->stop();
}

}  // namespace reconciler::service
