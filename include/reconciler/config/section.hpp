#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reconciler::config {

/// A setting's name in its section and, optionally, a second environment variable that sets it.
struct Key {
  Key(const char* name_in_file) : name(name_in_file) {}
  Key(std::string name_in_file, std::string other_variable = {})
      : name(std::move(name_in_file)), variable(std::move(other_variable)) {}

  std::string name;
  std::string variable;
};

/// One table of the settings file, overlaid with the environment.
///
/// `port` in `[server]` is overridden by RECONCILER_SERVER_PORT, else by the key's own variable.
/// An empty variable counts as unset. Getters give nothing for an absent setting, and throw an
/// `Error` that names the file and line, or the variable, for a wrong type or range.
/// Copies share their record of what was read, so read settings on one thread, at the start.
class Section {
 public:
  /// The root of no file: only the environment applies.
  Section();
  /// The root of the file at `path`, else at RECONCILER_CONFIG, else of no file. A folder stands
  /// for the `reconciler.toml` in it, which need not exist. Unknown sections are refused.
  static Section load(std::filesystem::path path = {});
  static Section parse(std::string_view toml, const std::string& file_name = "settings");

  std::optional<std::string> text(const Key& key) const;
  /// A text that must be one of `choices`.
  std::optional<std::string> choice(const Key& key, const std::vector<std::string>& choices) const;
  /// The path of a file that must be readable.
  std::optional<std::string> file(const Key& key) const;
  std::optional<int64_t> integer(const Key& key, int64_t least, int64_t most) const;
  std::optional<double> number(const Key& key, double least, double most) const;
  std::optional<bool> flag(const Key& key) const;
  /// In a variable, the items are separated by commas.
  std::optional<std::vector<std::string>> texts(const Key& key) const;

  /// An absent section is an empty one.
  Section section(const std::string& name) const;
  /// The keys that the file has here, in its order.
  std::vector<std::string> keys() const;

  /// Throws "<file> line <n>: <section.key> <problem>", or "<VARIABLE> <problem>". For an absent
  /// key the line is the section's. Phrase `problem` as "must be ..." or "is missing".
  [[noreturn]] void fail(const Key& key, std::string_view problem) const;
  /// Throws for the first key or variable, here or in a section below, that no getter has asked
  /// for.
  void reject_unread() const;

 private:
  struct Place;
  explicit Section(std::shared_ptr<const Place> place) : place_(std::move(place)) {}

  std::shared_ptr<const Place> place_;
};

}  // namespace reconciler::config
