#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "reconciler/golden/names.hpp"

namespace reconciler::cli {

/// The files given to `match`. Each is a source, named after the file without its extension.
class MatchInput {
 public:
  MatchInput(const std::vector<std::string>& paths, const table::ReadOptions& options);

  const std::deque<table::Table>& tables() const { return tables_; }
  const match::Records& records() const { return records_; }

 private:
  std::deque<InputFile> files_;
  std::deque<table::Table> tables_;
  match::Records records_;
};

/// Reads a table of `id,cluster` into a label for each row. Rows it leaves out are on their own.
std::vector<uint32_t> read_truth(const std::filesystem::path& path, const golden::Names& names);

}  // namespace reconciler::cli
