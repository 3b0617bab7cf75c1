#pragma once

#include <functional>
#include <string_view>
#include <vector>

/// The layout of a list of named merges: its lines, header and columns.
namespace reconciler::service {

using Cells = std::vector<std::string_view>;

bool names_resource(std::string_view text);

/// Gives `take` the members of each line, with the master first, or else gives `refuse` what is
/// wrong with the line.
void read_list_lines(std::string_view text,
                     const std::function<void(size_t line, const Cells& members)>& take,
                     const std::function<void(size_t line, std::string_view problem)>& refuse);

}  // namespace reconciler::service
