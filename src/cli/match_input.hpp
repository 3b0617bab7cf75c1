#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "reconciler/match/records.hpp"

namespace reconciler::cli {

/// The files given to `match`. Each is a source, named after the file without its extension.
class MatchInput {
 public:
  MatchInput(const std::vector<std::string>& paths, table::ReadOptions options);

  const std::deque<table::Table>& tables() const { return tables_; }
  const match::Records& records() const { return records_; }

  void use_id_columns(const std::vector<std::string>& names);
  /// The record's id, or else its row number from 1; with several sources, after "SOURCE:".
  std::string name_of(uint32_t row) const;
  /// The row with this name. The source may be left out where that is unambiguous.
  uint32_t find(std::string_view name) const;
  /// Reads a table of `id,cluster` into a label for each row. Rows it leaves out are on their own.
  std::vector<uint32_t> read_truth(const std::filesystem::path& path) const;

 private:
  std::string id_of(uint32_t row) const;

  std::deque<InputFile> files_;
  std::deque<table::Table> tables_;
  match::Records records_;
  std::vector<size_t> first_rows_;  ///< By source.
  std::vector<size_t> id_columns_;
};

}  // namespace reconciler::cli
