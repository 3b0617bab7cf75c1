#include "reconciler/http/caller.hpp"

#include <unicode/ustring.h>

namespace reconciler::http {
namespace {

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

}  // namespace

bool is_caller_name(std::string_view name) {
  return !name.empty() && name.size() <= 256 && !name.starts_with('(') && !name.starts_with(' ') &&
         !name.ends_with(' ') && is_utf8(name) &&
         std::ranges::none_of(name, [](unsigned char c) { return c < ' ' || c == 0x7F; });
}

}  // namespace reconciler::http
