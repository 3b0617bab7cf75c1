#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// Database files as wholes, whatever their format.
namespace reconciler::sqlite {

/// Says which files belong together, and which is older.
struct Stamp {
  std::string folder;
  int64_t epoch = 0;
};

std::optional<Stamp> read_stamp(const std::filesystem::path& file);
void write_stamp(const std::filesystem::path& file, const Stamp& stamp);

/// Copies the files into `folder` as they all were at one moment. It holds up no writer.
void copy_together(const std::vector<std::filesystem::path>& files,
                   const std::filesystem::path& folder);

}  // namespace reconciler::sqlite
