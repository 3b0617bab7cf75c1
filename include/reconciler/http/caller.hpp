#pragma once

#include <string>
#include <string_view>

#include "reconciler/base/names.hpp"

namespace reconciler::http {

/// Each may do all that those before it may.
enum class Role { Viewer, Clerk, Admin };
constexpr Names<Role, 3> kRoles{{"viewer", "clerk", "admin"}};

struct Caller {
  std::string name;
  Role role = Role::Viewer;
};

// No token or user can have these names.
constexpr const char* kOperatorName = "(operator)";
constexpr const char* kLocalName = "(local)";

/// 1 to 256 bytes of UTF-8, without control characters, spaces at its ends or "(" at its start.
bool is_caller_name(std::string_view name);

}  // namespace reconciler::http
