#pragma once

#include <string>
#include <string_view>

namespace reconciler::rdf {

/// The IRI that a reference without a scheme stands for, by section 5.2 of RFC 3986. serd 0.30
/// leaves dot segments in the middle of a path. `base` has a scheme.
std::string resolve_relative(std::string_view base, std::string_view reference);

}  // namespace reconciler::rdf
