#include "query.hpp"

#include <fmt/ranges.h>

#include "reconciler/base/error.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::reconcile {
namespace {

using match::Role;
using Words = std::span<const std::string_view>;

constexpr size_t kMostResults = 100;
constexpr size_t kMostReadings = 64;
constexpr size_t kMostCuts = 6;
constexpr size_t kLongestText = 4096;

std::string text_in(const nlohmann::json& value, std::string_view place) {
  if (value.is_object() && (value.contains("name") || value.contains("id")))
    return text_in(value.at(value.contains("name") ? "name" : "id"), place);
  if (value.is_structured()) {
    throw Error(Fault::BadInput, "{} must be a text, a number, a boolean or an entity", place);
  }
  // A spreadsheet turns a long whole number into one with a fraction.
  const std::string text = value.is_string()         ? value.get<std::string>()
                           : value.is_number_float() ? fmt::format("{}", value.get<double>())
                           : value.is_null()         ? ""
                                                     : value.dump();
  if (text.size() > kLongestText) {
    throw Error(Fault::TooLarge, "{} has more than {} bytes", place, kLongestText);
  }
  return text::fold(text, {.spacing = true});
}

std::string joined_words(Words words) { return fmt::to_string(fmt::join(words, " ")); }

/// Reads a query's text as the name that its collection has.
class NameReader {
 public:
  NameReader(const Query& query, const Collection& collection)
      : query_(query), collection_(collection) {}

  std::vector<Reading> read() && {
    const std::string& text = query_.text;
    if (text.empty()) return {{}};
    if (text.find('@') != text.npos) add_whole(Role::Email);
    if (search::has_digit(text) && text::fold_letters(text).size() <= 2) {
      add_whole(Role::Identifier);
      add_whole(Role::Phone);
    }
    if (!readings_.empty()) return std::move(readings_);
    add_name_parts();
    for (const Role role : {Role::FullName, Role::Name, Role::Text}) {
      if (readings_.empty() || role == Role::FullName) add_whole(role);
    }
    if (readings_.empty()) readings_.emplace_back();
    return std::move(readings_);
  }

 private:
  void add_whole(Role role) {
    for (const Property& property : collection_.properties()) {
      if (property.role == role && !is_given(&property))
        readings_.push_back({{property.id, query_.text}});
    }
  }

  bool is_given(const Property* property) const {
    return property != nullptr && query_.values.contains(property->id);
  }

  void add_name_parts() {
    const std::string& text = query_.text;
    if (!given_ || !family_) {
      if (given_ || family_) readings_.push_back({{(given_ ? given_ : family_)->id, text}});
    } else if (is_given(given_) || is_given(family_)) {
      add_other_part();
    } else if (const size_t comma = text.find(','); comma != text.npos) {
      readings_.push_back({{family_->id, text.substr(0, comma)},
                           {given_->id, text::fold(text.substr(comma + 1), {.spacing = true})}});
    } else {
      add_cuts(search::words_in(text));
    }
  }

  /// With one part of the name in a property, the text is the other, or the whole name.
  void add_other_part() {
    const Property* known = is_given(given_) ? given_ : family_;
    const std::string known_part = text::fold_words(query_.values.at(known->id).front());
    const std::string& other = (known == given_ ? family_ : given_)->id;
    std::string text = query_.text;
    std::ranges::replace(text, ',', ' ');
    text = text::fold(text, {.spacing = true});
    const std::vector<std::string_view> all = search::words_in(text);
    const Words words = all;
    for (size_t cut = 1; cut < std::min(words.size(), kMostCuts); ++cut) {
      const std::string head = joined_words(words.first(cut));
      const std::string tail = joined_words(words.subspan(cut));
      if (text::fold_words(head) == known_part) return readings_.push_back({{other, tail}});
      if (text::fold_words(tail) == known_part) return readings_.push_back({{other, head}});
    }
    readings_.push_back({{other, text::fold_words(text) == known_part ? "" : text}});
  }

  /// The matcher itself sees that a given and a family name have changed places.
  void add_cuts(Words words) {
    if (words.size() == 1) readings_ = {{{family_->id, query_.text}}, {{given_->id, query_.text}}};
    const Property* middle = collection_.with_role(Role::MiddleName);
    for (size_t cut = 1; cut < std::min(words.size(), kMostCuts); ++cut) {
      const std::string family = joined_words(words.subspan(cut));
      readings_.push_back({{given_->id, joined_words(words.first(cut))}, {family_->id, family}});
      if (middle == nullptr || cut == 1) continue;
      readings_.push_back({{given_->id, std::string(words[0])},
                           {middle->id, joined_words(words.subspan(1, cut - 1))},
                           {family_->id, family}});
    }
  }

  const Query& query_;
  const Collection& collection_;
  const Property* given_ = collection_.with_role(Role::GivenName);
  const Property* family_ = collection_.with_role(Role::FamilyName);
  std::vector<Reading> readings_;
};

}  // namespace

Query Query::parse(const nlohmann::json& query, const Collection& collection) {
  if (!query.is_object() || (!query.contains("query") && !query.contains("properties"))) {
    throw Error(Fault::BadInput, "It must be an object with query or properties");
  }
  Query parsed;
  if (query.contains("query")) parsed.text = text_in(query["query"], "query");
  if (const auto limit = query.find("limit"); limit != query.end() && !limit->is_null()) {
    if (!limit->is_number() || *limit < 1) throw Error(Fault::BadInput, "limit must be 1 or more");
    parsed.limit = static_cast<size_t>(std::min<double>(limit->get<double>(), kMostResults));
  }
  const auto properties = query.find("properties");
  if (properties == query.end() || properties->is_null()) return parsed;
  const auto is_sound = [](const nlohmann::json& it) {
    return it.contains("pid") && it["pid"].is_string() && it.contains("v");
  };
  if (!properties->is_array() || !std::all_of(properties->begin(), properties->end(), is_sound)) {
    throw Error(Fault::BadInput, "properties must be a list of objects with pid and v");
  }
  if (!collection.index()) return parsed;  // An empty collection has no properties to check.
  for (const nlohmann::json& property : *properties) {
    const std::string& id = collection.require(property["pid"].get<std::string>()).id;
    const nlohmann::json& given = property["v"];
    for (const nlohmann::json& value : given.is_array() ? given : nlohmann::json::array({given})) {
      if (std::string text = text_in(value, id); !text.empty())
        parsed.values[id].push_back(std::move(text));
    }
  }
  return parsed;
}

std::vector<Reading> Query::readings(const Collection& collection) const {
  std::vector<Reading> readings = NameReader(*this, collection).read();
  for (const auto& [property, texts] : values) {
    std::vector<Reading> longer;
    for (const std::string& value : texts) {
      for (const Reading& reading : readings) {
        if (longer.size() < kMostReadings) longer.emplace_back(reading)[property] = value;
      }
    }
    readings = std::move(longer);
  }
  return readings;
}

}  // namespace reconciler::service::reconcile
