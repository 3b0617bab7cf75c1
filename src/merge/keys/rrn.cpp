#include <fmt/format.h>

#include "numbers.hpp"
#include "reconciler/merge/key.hpp"

namespace reconciler::merge {
namespace {

constexpr size_t kRrnLength = 11;
// An RRN starts with a year and a month, so it loses at most three zeros as a number.
constexpr size_t kShortestRrn = 8;
/// A BIS number has this added to its month, once or twice.
constexpr int kBisMonths = 20;

enum class Born : int64_t { Before2000 = 0, From2000 = 2'000'000'000 };

bool checks_out(std::string_view key, Born born) {
  if (!is_digits(key, kRrnLength)) return false;
  const int64_t month = number_in(key.substr(2, 2));
  // A month or day of 0 is unknown.
  return month < 3L * kBisMonths && month % kBisMonths <= 12 && number_in(key.substr(4, 2)) <= 31 &&
         number_in(key.substr(6, 3)) != 0 &&
         number_in(key.substr(9)) ==
             check_of(static_cast<int64_t>(born) + number_in(key.substr(0, 9)));
}

class NationalNumber : public KeyScheme {
 public:
  NationalNumber() : KeyScheme({"rrn", "national number", kNumberPlaceholder}) {}

  std::optional<std::string> key_of(std::string_view text) const override {
    auto key = bare_number(text);
    if (!key || key->size() < kShortestRrn || key->size() >= kRrnLength) return key;
    std::string padded = std::string(kRrnLength - key->size(), '0') + *key;
    // An enterprise number has ten digits, and the check of a birth before 2000.
    return checks_out(padded, Born::From2000) ? padded : *key;
  }
  bool is_valid(std::string_view key) const override { return is_rrn(key); }
  bool looks_mistyped(std::string_view key) const override { return is_digits(key, kRrnLength); }

 private:
  std::vector<std::string> other_spellings(const std::string& key) const override {
    if (key.size() != kRrnLength) return {};
    std::vector spellings = {fmt::format("{}.{}.{}-{}.{}", key.substr(0, 2), key.substr(2, 2),
                                         key.substr(4, 2), key.substr(6, 3), key.substr(9))};
    if (checks_out(key, Born::From2000))
      spellings.push_back(key.substr(key.find_first_not_of('0')));
    return spellings;
  }
};

}  // namespace

bool is_rrn(std::string_view key) {
  return checks_out(key, Born::Before2000) || checks_out(key, Born::From2000);
}

bool is_bis(std::string_view key) {
  return is_rrn(key) && number_in(key.substr(2, 2)) >= kBisMonths;
}

const KeyScheme& rrn_scheme() {
  static const NationalNumber kScheme;
  return kScheme;
}

}  // namespace reconciler::merge
