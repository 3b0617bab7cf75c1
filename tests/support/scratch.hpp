#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <string>

#include "reconciler/base/error.hpp"
#include "reconciler/base/input_file.hpp"
#include "reconciler/base/random.hpp"

namespace reconciler::test {

/// A folder that lasts as long as one test.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directory(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
  }
  std::string read(const std::string& name) const {
    return std::string(InputFile(path_ / name).bytes());
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("reconciler-test-" + random_hex(8));
};

/// Matches a callable that throws an `Error` whose message holds `text`.
inline auto FailsWith(const std::string& text) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
}

}  // namespace reconciler::test
