#pragma once

#include <map>
#include <string_view>

namespace reconciler::http {

/// Bytes by relative path. The build writes these functions: see ../CMakeLists.txt.
using EmbeddedFiles = std::map<std::string_view, std::string_view>;

EmbeddedFiles openapi_fragments();
EmbeddedFiles page_files();

}  // namespace reconciler::http
