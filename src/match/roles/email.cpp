#include "reconciler/text/fold.hpp"
#include "roles/parts/placeholders.hpp"
#include "roles/parts/spelling.hpp"
#include "support/words.hpp"

namespace reconciler::match {
namespace {

std::string_view mailbox_of(std::string_view email) { return email.substr(0, email.find('@')); }

/// Also reads "Ann Lee <ann@home.example>".
std::string tidy_email(std::string_view cell, const Reading& /*reading*/) {
  if (cell.ends_with('>')) cell = cell.substr(0, cell.size() - 1).substr(cell.rfind('<') + 1);
  if (cell.find_first_of("@.") == std::string_view::npos) return "";  // A label, as in "SMTP:".
  std::string email = text::fold(cell, {.letter_case = true});
  if (is_placeholder_text(mailbox_of(email)) || email == "n/a" || email == "-") email.clear();
  return email;
}

/// Many people share a provider, so that alone is a faint likeness.
Level compare_emails(const Value& a, const Value& b, const Nicknames& nicknames) {
  constexpr size_t kShortMailbox = 5;
  static const WordMap kGenericMailboxes(
      "info,office,contact,sales,admin,mail,post,hello,support,service,team,reception,enquiries,"
      "accounts,billing,hr,secretariaat,secretariat,kontakt,contacto,bureau");
  const std::string_view x = mailbox_of(a.text()), y = mailbox_of(b.text());
  if (a.hash == b.hash) return kGenericMailboxes.has(x) ? kGeneric : kSame;
  const size_t edits = edits_within(a, b, 4);
  // Strangers make a short mailbox from the same given name or initials.
  const bool is_short = std::max(x.size(), y.size()) <= kShortMailbox;
  if (edits > 2 && is_equal(x, y)) {
    if (kGenericMailboxes.has(x)) return kDifferent;
    return is_short || nicknames.groups_of(hash_of(x)) != nullptr ? kSimilar : kContained;
  }
  if (edits > 4)
    return is_equal(a.text().substr(x.size()), b.text().substr(y.size())) ? kFaint : kDifferent;
  const auto stem = [](std::string_view mailbox) {
    return mailbox.substr(0, mailbox.find_last_not_of("0123456789") + 1);
  };
  if (x != y && stem(x) == stem(y)) return edits == 1 ? kOtherDigit : kOtherNumber;
  // "j.varnam" and "m.varnam" are a couple's.
  const bool has_other_initial = x != y && x.size() == y.size() && x.substr(1) == y.substr(1);
  if (edits > 2 || has_other_initial || (is_short && x != y)) return kSimilar;
  return edits == 1 ? kTypo : kTypos;
}

bool has_at_sign(std::string_view cell) { return cell.find('@') != std::string_view::npos; }

}  // namespace

constinit const RoleTraits kEmailRole = {
    .name = "email",
    .header = {.words = "mail", .stems = "email courriel correo"},
    .allows = [](const ValueSample& sample) { return sample.often(has_at_sign); },
    .shows =
        [](const ValueSample& sample) {
          return sample.mostly(
              [](auto cell) { return has_at_sign(cell) && Words(cell).size() <= 2; });
        },
    .tidy = tidy_email,
    .compare = compare_emails,
    .separators = ";|,:\n",
    .may_stray = true,
    .nature = Nature::Contact,
    .levels = {kGeneric, kTypo, kContained, kTypos, kSwapped, kMoved, kStrayed, kSimilar, kFaint,
               kOtherDigit, kOtherNumber},
    .differs = 0.2,
    .collides = 0.00001,
    .shared = {0.1, 0.8, 0.05, 0.3},
    .usual_for_kin = {kGeneric, kContained, kTypos, kSimilar, kFaint, kOtherDigit, kOtherNumber},
    .conflicts_for_things = {kOtherDigit, kOtherNumber},
};

}  // namespace reconciler::match
