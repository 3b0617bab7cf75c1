#pragma once

#include "reconciler/dedupe/output.hpp"

namespace reconciler::dedupe {

using Given = std::map<std::string, std::string>;

/// What the action writes.
inline std::string run_dedupe(std::string_view text, const Given& given = {},
                              size_t block_bytes = 16) {
  const Options options = parse_options(given);
  const table::Reader reader(text, "t", {.block_bytes = block_bytes});
  const Findings findings = find_duplicates(reader, options);
  std::string out;
  const auto sink = [&](std::string_view piece) { out += piece; };
  if (options.action == Action::Report) {
    write_report(reader, findings, {}, sink);
  } else {
    write_table(reader, findings, options.action, sink);
  }
  return out;
}

}  // namespace reconciler::dedupe
