#include "reconciler/text/fold.hpp"
#include "roles/traits.hpp"

namespace reconciler::match {
namespace {

/// "https://www.Tarbuck.example/" gives "tarbuck.example".
std::string tidy_website(std::string_view cell, const Reading& /*reading*/) {
  const std::string folded = text::fold(cell, {.letter_case = true});
  std::string_view site = folded;
  for (const std::string_view start : {"https://", "http://", "www."}) {
    if (site.starts_with(start)) site.remove_prefix(start.size());
  }
  if (site.ends_with('/')) site.remove_suffix(1);
  return site.find('.') == std::string_view::npos ? "" : std::string(site);
}

/// Two pages of one host may be about anything, but a page and its home page go together.
Level compare_websites(const Value& a, const Value& b, const Nicknames& /*nicknames*/) {
  if (a.hash == b.hash) return kSame;
  const auto host = [](const Value& site) { return site.text().substr(0, site.text().find('/')); };
  return host(a) == b.text() || host(b) == a.text() ? kSimilar : kDifferent;
}

bool looks_like_website(std::string_view cell) {
  return cell.starts_with("http://") || cell.starts_with("https://") || cell.starts_with("www.");
}

}  // namespace

constinit const RoleTraits kWebsiteRole = {
    .name = "website",
    .header = {.whole = "web www url site domain сайт",
               .stems = "website webseite homepage siteweb sitioweb webaddress"},
    .allows =
        [](const ValueSample& sample) {
          return sample.often([](auto cell) {
            return looks_like_website(cell) ||
                   (cell.find('.') != cell.npos && cell.find_first_of(" @") == cell.npos);
          });
        },
    .tidy = tidy_website,
    .compare = compare_websites,
    .separators = "|",
    .nature = Nature::Contact,
    .levels = {kSimilar},
    .differs = 0.2,
    .collides = 0.0001,
    .shared = {0.5, 0.8, 0.05, 0.7},
};

}  // namespace reconciler::match
