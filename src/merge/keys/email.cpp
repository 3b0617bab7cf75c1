#include <algorithm>

#include "reconciler/base/percent.hpp"
#include "reconciler/merge/key.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::merge {
namespace {

constexpr std::string_view kMailto = "mailto:";

class EmailAddress : public KeyScheme {
 public:
  EmailAddress() : KeyScheme({"email", "email address", "lacks an @", /*takes_iris=*/true}) {}

  std::optional<std::string> key_of(std::string_view spelt) const override {
    std::string key = lowered(text::fold(spelt, {.spacing = true}));
    if (key.starts_with(kMailto))
      key = lowered(percent_decode(key.substr(0, key.find('?')).substr(kMailto.size())));
    return key.find('@') == key.npos ? std::nullopt : std::optional(key);
  }
  bool is_valid(std::string_view key) const override {
    const size_t at = key.find('@');
    const std::string_view domain = key.substr(at + 1);
    return at > 0 && at == key.rfind('@') && key.find_first_of(" ,;:<>") == key.npos &&
           domain.find('.') != key.npos && !domain.starts_with('.') && !domain.ends_with('.');
  }

 private:
  /// Only in ASCII: folding would make one of the domains straße.de and strasse.de.
  static std::string lowered(std::string text) {
    for (char& byte : text) byte += byte >= 'A' && byte <= 'Z' ? 'a' - 'A' : 0;
    return text;
  }
  std::vector<std::string> other_spellings(const std::string& key) const override {
    return {std::string(kMailto) + key};
  }
};

}  // namespace

const KeyScheme& email_scheme() {
  static const EmailAddress kScheme;
  return kScheme;
}

}  // namespace reconciler::merge
