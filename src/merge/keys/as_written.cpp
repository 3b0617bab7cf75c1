#include <algorithm>
#include <array>

#include "reconciler/merge/key.hpp"
#include "reconciler/select/selector.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::merge {
namespace {

/// What people enter where a form wants a key that they do not have.
bool is_placeholder(std::string_view spelt) {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"unknown", "none", "null", "na", "todo", "onbekend", "geen", "nvt", "inconnu"});
  std::string bare = text::fold_words(spelt);
  std::erase(bare, ' ');
  const auto is_all = [&](char filler) { return bare.find_first_not_of(filler) == bare.npos; };
  return is_all('0') || (bare.size() > 2 && (is_all('9') || is_all('x'))) ||
         std::ranges::count(kWords, bare) > 0;
}

class ExactText : public KeyScheme {
 public:
  ExactText() : KeyScheme({"exact", "key", "is blank", /*takes_iris=*/true}) {}

  std::optional<std::string> key_of(std::string_view spelt) const override {
    return select::is_blank(spelt) ? std::nullopt : std::optional<std::string>(spelt);
  }
  bool is_valid(std::string_view key) const override { return !is_placeholder(key); }
};

class NoScheme : public KeyScheme {
 public:
  NoScheme() : KeyScheme({"none", "key", "is a placeholder", /*takes_iris=*/true}) {}

  std::optional<std::string> key_of(std::string_view spelt) const override {
    return is_placeholder(spelt) ? std::nullopt : std::optional<std::string>(spelt);
  }
};

}  // namespace

const KeyScheme& exact_scheme() {
  static const ExactText kScheme;
  return kScheme;
}

const KeyScheme& no_scheme() {
  static const NoScheme kScheme;
  return kScheme;
}

}  // namespace reconciler::merge
