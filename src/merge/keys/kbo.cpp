#include <fmt/format.h>

#include "numbers.hpp"
#include "reconciler/merge/key.hpp"

namespace reconciler::merge {
namespace {

constexpr size_t kKboLength = 10;

class EnterpriseNumber : public KeyScheme {
 public:
  EnterpriseNumber() : KeyScheme({"kbo", "enterprise number", kNumberPlaceholder}) {}

  std::optional<std::string> key_of(std::string_view text) const override {
    auto key = bare_number(text);
    // As a VAT number, it has the country in front.
    if (key && (key->starts_with("BE") || key->starts_with("be")))
      key = bare_number(key->substr(2));
    return key && is_valid('0' + *key) ? '0' + *key : key;
  }
  /// An enterprise's starts with 0 or 1, and an establishment's with 2 to 8.
  bool is_valid(std::string_view key) const override {
    return is_digits(key, kKboLength) && key.front() != '9' &&
           number_in(key.substr(8)) == check_of(number_in(key.substr(0, 8)));
  }

 private:
  std::vector<std::string> other_spellings(const std::string& key) const override {
    if (!is_valid(key)) return {};
    const auto dotted = fmt::format("{}.{}.{}", key.substr(0, 4), key.substr(4, 3), key.substr(7));
    return {dotted, "BE" + key, "BE " + dotted, key.substr(key.front() == '0' ? 1 : 0)};
  }
};

}  // namespace

const KeyScheme& kbo_scheme() {
  static const EnterpriseNumber kScheme;
  return kScheme;
}

}  // namespace reconciler::merge
