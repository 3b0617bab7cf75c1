#pragma once

#include <filesystem>
#include <string>

#include "reconciler/base/descriptor.hpp"

namespace reconciler::cli {

/// Creates the data folder if need be. It, and every file that this process makes from now on, is
/// private to its owner.
void create_data_folder(const std::filesystem::path& folder);

/// Keeps a data folder to this process, until it ends in whatever way.
class DataLock {
 public:
  /// Creates the folder and takes it, or throws if another process has it. Where that is a server,
  /// the message gives the `curl` line that posts to `equivalent_route`, such as "/reconciliate".
  explicit DataLock(const std::filesystem::path& folder, const std::string& equivalent_route = "");

  /// Tells later processes where this one answers.
  void announce(std::string url) const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace reconciler::cli
