#pragma once

#include <filesystem>
#include <memory>

#include "reconciler/store/quad_store.hpp"

namespace reconciler::service {

class DirectoryKeeper;

/// A directory of the persons of each profile. None reads the store before it has been searched.
/// Safe to share between threads.
class Directories {
 public:
  Directories(store::QuadStore& store, const merge::Profiles& profiles,
              const std::filesystem::path& state_file);
  ~Directories();

  DirectoryKeeper& of(const merge::Profile& profile) const;
  /// Tells them that others have added or removed such a statement. Merges need no telling.
  void notice(std::string_view subject, std::string_view predicate, std::string_view object) const;
  void notice(const rdf::Quads& quads) const;
  /// Has them read these persons again, and the holders of this key.
  void look_again(const rdf::Terms& persons, const std::string& key) const;
  /// Releases those who wait for one.
  void stop() const;

 private:
  std::vector<std::unique_ptr<DirectoryKeeper>> keepers_;
};

}  // namespace reconciler::service
