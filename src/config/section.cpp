#include "reconciler/config/section.hpp"

#include <toml++/toml.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "reconciler/base/error.hpp"
#include "reconciler/base/input_file.hpp"

namespace reconciler::config {
namespace {

constexpr std::array kSections = {"server",  "log",    "store", "merge", "profile",  "profiles",
                                  "journal", "tables", "mail",  "match", "reconcile"};
constexpr size_t kMaxFileBytes = 1 << 20;
// toml++ recurses once for each part of a dotted key, without a limit of its own.
constexpr long kMaxDotsInLine = 1000;

struct Document {
  std::string file_name;
  toml::table root;
  std::map<const toml::table*, std::set<std::string>> asked;
  std::set<std::string> asked_variables;
};

struct Variable {
  std::string name;
  std::string value;
};

std::optional<Variable> read_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return Variable{name, value};
}

std::string as_variable_name(std::string text) {
  for (char& c : text) {
    const auto byte = static_cast<unsigned char>(c);
    c = std::isalnum(byte) != 0 ? static_cast<char>(std::toupper(byte)) : '_';
  }
  return text;
}

/// Kubernetes sets these for a service with a name such as `reconciler-store`.
bool is_service_link(std::string_view name, std::string_view value) {
  const auto has = [&](const char* part) { return name.find(part) != std::string_view::npos; };
  return has("_SERVICE_HOST") || has("_SERVICE_PORT") || has("_TCP") || value.starts_with("tcp://");
}

void reject_unread_variables(const std::string& prefix, const std::set<std::string>& asked) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!name.starts_with(prefix) || asked.contains(name)) continue;
    const auto given = read_variable(name);
    if (!given || is_service_link(name, given->value)) continue;
    std::vector<std::string> known;
    std::ranges::copy_if(asked, std::back_inserter(known),
                         [&](const std::string& other) { return other.starts_with(prefix); });
    throw Error(Fault::WrongCall, "{} is an unknown setting; there are: {}", name,
                fmt::join(known, ", "));
  }
}

template <class T>
std::optional<T> from_text(const std::string& text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text;
  } else if constexpr (std::is_same_v<T, bool>) {
    const auto word = as_variable_name(text);
    if (word == "TRUE" || word == "1") return true;
    if (word == "FALSE" || word == "0") return false;
    return std::nullopt;
  } else {
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
  }
}

std::vector<std::string> split_at_commas(const std::string& text) {
  std::vector<std::string> items;
  std::istringstream parts(text);
  for (std::string item; std::getline(parts, item, ',');) {
    const size_t first = item.find_first_not_of(' ');
    if (first == std::string::npos) continue;
    items.push_back(item.substr(first, item.find_last_not_of(' ') + 1 - first));
  }
  return items;
}

void check_size(std::string_view toml, const std::string& file_name) {
  if (toml.size() > kMaxFileBytes) {
    throw Error(Fault::WrongCall, "{} is larger than the 1 MiB that settings may take", file_name);
  }
  size_t line = 1;
  long dots = 0;
  for (const char c : toml) {
    if (c == '\n') ++line;
    dots = c == '\n' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > kMaxDotsInLine) {
      throw Error(Fault::WrongCall, "{} line {}: more than {} dots in one line", file_name, line,
                  kMaxDotsInLine);
    }
  }
}

}  // namespace

struct Section::Place {
  std::shared_ptr<Document> document = std::make_shared<Document>();
  const toml::table* table = nullptr;  ///< Null where the file has no such section.
  std::string prefix;                  ///< As in "server.".

  const toml::node* ask(const std::string& name) const {
    if (table == nullptr) return nullptr;
    document->asked[table].insert(name);
    return table->get(name);
  }

  std::optional<Variable> variable(const Key& key) const {
    const std::string name = as_variable_name("RECONCILER_" + prefix + key.name);
    document->asked_variables.insert(name);
    const auto by_rule = read_variable(name);
    return by_rule || key.variable.empty() ? by_rule : read_variable(key.variable);
  }

  [[noreturn]] void fail_in_file(const std::string& name, std::string_view problem) const {
    if (table == nullptr) throw Error(Fault::WrongCall, "Setting {}{} {}", prefix, name, problem);
    const toml::node* node = table->contains(name) ? table->get(name) : table;
    throw Error(Fault::WrongCall, "{} line {}: {}{} {}", document->file_name,
                node->source().begin.line, prefix, name, problem);
  }

  /// A mistake in the file is reported even where the environment overrides it.
  template <class T, class Check>
  std::optional<T> scalar(const Key& key, const std::string& expected, Check accepts) const {
    std::optional<T> value;
    if (const auto* node = ask(key.name)) {
      value = std::is_same_v<T, double> ? node->value<T>() : node->value_exact<T>();
      if (!value || !accepts(*value)) fail_in_file(key.name, "must be " + expected);
    }
    if (const auto given = variable(key)) {
      value = from_text<T>(given->value);
      if (!value || !accepts(*value)) {
        throw Error(Fault::WrongCall, "{} must be {}", given->name, expected);
      }
    }
    return value;
  }
};

Section::Section() : place_(std::make_shared<Place>()) {}

Section Section::load(std::filesystem::path path) {
  if (path.empty()) path = read_variable("RECONCILER_CONFIG").value_or(Variable{}).value;
  if (path.empty()) return {};
  if (std::error_code unreadable; std::filesystem::is_directory(path, unreadable)) {
    path /= "reconciler.toml";
    if (!std::filesystem::exists(path, unreadable) && !unreadable) return {};
  }
  const InputFile file(path);
  return parse(file.bytes(), file.name());
}

Section Section::parse(std::string_view toml, const std::string& file_name) {
  check_size(toml, file_name);
  auto document = std::make_shared<Document>(Document{file_name});
  try {
    document->root = toml::parse(toml);
  } catch (const toml::parse_error& error) {
    throw Error(Fault::WrongCall, "{} line {}: {}", file_name, error.source().begin.line,
                error.description());
  }
  Section root(std::make_shared<Place>(Place{document, &document->root}));
  for (const auto& name : root.keys()) {
    if (std::ranges::find(kSections, name) != kSections.end()) continue;
    root.place_->fail_in_file(
        name, fmt::format("is an unknown section; there are: {}", fmt::join(kSections, ", ")));
  }
  return root;
}

std::optional<std::string> Section::text(const Key& key) const {
  return place_->scalar<std::string>(key, "a text in quotes", [](const auto&) { return true; });
}

std::optional<std::string> Section::choice(const Key& key,
                                           const std::vector<std::string>& choices) const {
  return place_->scalar<std::string>(
      key, fmt::format("one of: {}", fmt::join(choices, ", ")),
      [&](const auto& value) { return std::ranges::find(choices, value) != choices.end(); });
}

std::optional<std::string> Section::file(const Key& key) const {
  auto path = text(key);
  if (path && (std::filesystem::is_directory(*path) || !std::ifstream(*path)))
    fail(key, "must name a file that can be read");
  return path;
}

std::optional<int64_t> Section::integer(const Key& key, int64_t least, int64_t most) const {
  return place_->scalar<int64_t>(key, fmt::format("a whole number from {} to {}", least, most),
                                 [&](int64_t value) { return least <= value && value <= most; });
}

std::optional<double> Section::number(const Key& key, double least, double most) const {
  return place_->scalar<double>(key, fmt::format("a number from {} to {}", least, most),
                                [&](double value) { return least <= value && value <= most; });
}

std::optional<bool> Section::flag(const Key& key) const {
  return place_->scalar<bool>(key, "true or false", [](bool) { return true; });
}

std::optional<std::vector<std::string>> Section::texts(const Key& key) const {
  const auto* node = place_->ask(key.name);
  if (const auto given = place_->variable(key)) return split_at_commas(given->value);
  if (node == nullptr) return std::nullopt;
  const auto* list = node->as_array();
  if (list == nullptr || (!list->empty() && !list->is_homogeneous<std::string>())) {
    fail(key, R"(must be a list of texts, as in ["a", "b"])");
  }
  std::vector<std::string> items;
  for (const auto& item : *list) items.push_back(item.as_string()->get());
  return items;
}

Section Section::section(const std::string& name) const {
  const auto* node = place_->ask(name);
  if (node != nullptr && !node->is_table()) {
    place_->fail_in_file(name,
                         fmt::format("must be a section, as in [{}{}]", place_->prefix, name));
  }
  const toml::table* table = node != nullptr ? node->as_table() : nullptr;
  return Section(
      std::make_shared<Place>(Place{place_->document, table, place_->prefix + name + "."}));
}

std::vector<std::string> Section::keys() const {
  if (place_->table == nullptr) return {};
  std::map<toml::source_position, std::string> by_position;
  for (const auto& [key, value] : *place_->table) by_position[key.source().begin] = key.str();
  std::vector<std::string> names;
  names.reserve(by_position.size());
  for (const auto& [position, name] : by_position) names.push_back(name);
  return names;
}

void Section::fail(const Key& key, std::string_view problem) const {
  if (const auto given = place_->variable(key)) {
    throw Error(Fault::WrongCall, "{} {}", given->name, problem);
  }
  place_->fail_in_file(key.name, problem);
}

void Section::reject_unread() const {
  for (const auto& name : keys()) {
    const auto& asked = place_->document->asked[place_->table];
    if (!asked.contains(name)) {
      place_->fail_in_file(
          name, fmt::format("is an unknown setting; there are: {}", fmt::join(asked, ", ")));
    }
    if (place_->table->get(name)->is_table()) section(name).reject_unread();
  }
  // Further down, the variables of [a.b] cannot be told from those of a later [a.b_c].
  if (std::ranges::count(place_->prefix, '.') == 1) {
    reject_unread_variables(as_variable_name("RECONCILER_" + place_->prefix),
                            place_->document->asked_variables);
  }
}

}  // namespace reconciler::config
