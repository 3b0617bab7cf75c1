#pragma once

#include <string_view>

namespace reconciler::match {

/// Whether a cell is blank or stands in for a value, as "N/A" and "1900-01-01" do.
bool is_placeholder(std::string_view cell);

}  // namespace reconciler::match
