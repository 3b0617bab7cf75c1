#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "packing.hpp"
#include "reconciler/table/layout.hpp"

namespace reconciler::table {

/// The core table of a Darwin Core Archive, as its meta.xml describes it.
struct DarwinCore {
  /// Nothing for any other archive. Throws `BadInput` for a description that cannot be followed.
  static std::optional<DarwinCore> of(const Zip& archive);

  /// Writes the decoded file with a header of the terms' names, in place of any that it has.
  void write_with_header(std::string_view text, const Sink& sink) const;

  std::string file;
  std::string encoding;
  Dialect dialect;
  size_t header_lines = 0;
  std::map<size_t, std::string> names;  ///< By column.
  std::vector<std::string> warnings;
};

}  // namespace reconciler::table
