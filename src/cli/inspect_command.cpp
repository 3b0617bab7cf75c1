#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "data_lock.hpp"
#include "merge_flags.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/service/registry/inspection.hpp"
#include "settings.hpp"
#include "stores.hpp"

namespace reconciler::cli {
namespace {

std::string list_line(const service::NamedMerge& repair) {
  std::vector<std::string> names;
  for (const rdf::Term& member : repair.members) {
    const bool is_plain =
        member.needs_no_escapes() && member.value().find_first_of(",;") == std::string_view::npos;
    names.push_back(is_plain ? member.name() : rdf::text_of(member));
  }
  return fmt::to_string(fmt::join(names, ","));
}

/// As one word for a shell, in which no control character reaches the terminal.
std::string shell_word(std::string_view text) {
  const bool is_plain =
      std::ranges::none_of(text, [](unsigned char it) { return it < ' ' || it == '\''; });
  if (is_plain) return fmt::format("'{}'", text);
  std::string word = "$'";
  for (const unsigned char byte : text)
    word += byte < ' ' || byte == '\'' || byte == '\\' ? fmt::format("\\x{:02x}", byte)
                                                       : std::string(1, byte);
  return word + '\'';
}

std::string readable(const state::Entry& finding) {
  constexpr size_t kMostStatements = 20;
  const rdf::Quads& quads = finding.plan.records;
  std::string text = fmt::format("{}: {}\n", finding.note.reason, finding.note.message);
  for (size_t index = 0; index < std::min(quads.size(), kMostStatements); ++index)
    text += fmt::format("  {}\n", rdf::text_of(quads[index]));
  if (quads.size() > kMostStatements)
    text += fmt::format("  and {} more\n", quads.size() - kMostStatements);
  const auto repair = service::repair_of(finding);
  if (!repair)
    return text + "  Correct it at its source, or name its duplicate with merge --same.\n\n";
  text += fmt::format("  Repair with: merge --same {}", shell_word(list_line(*repair)));
  for (const auto& [field, value] : repair->values)
    text += fmt::format(" --keep {}", shell_word(field.name() + '=' + value));
  return text + "\n\n";
}

std::unique_ptr<store::QuadIndex> open_inspected(const MergeFlags& flags,
                                                 const config::Section& settings,
                                                 std::optional<DataLock>& lock) {
  if (!flags.files.empty()) {
    auto loaded = std::make_unique<store::MemoryStore>();
    load_rdf(flags, *loaded);
    return loaded;
  }
  const auto sparql = store::read_sparql_options(settings.section("store"), flags.endpoint);
  const std::filesystem::path folder = data_path(settings, flags.data);
  if (sparql.endpoint.empty()) {
    if (!std::filesystem::exists(embedded_store_file(folder))) {
      throw Error(Fault::WrongCall, "Name files or an --endpoint: '{}' has no embedded store",
                  folder.string());
    }
    lock.emplace(folder, "/inspections");
  }
  return open_store(sparql, folder);
}

}  // namespace

void inspect(const MergeFlags& flags) {
  const config::Section settings = open_settings(flags.config);
  const merge::Profiles profiles = service::RegistryOptions::read(settings).profiles;
  const auto chosen = profiles.chosen(flags.profile);
  std::optional<DataLock> lock;
  const auto store = open_inspected(flags, settings, lock);
  OutputFile output("-");
  size_t count = 0;
  const size_t resources = service::inspect(*store, chosen, [&](const state::Entries& findings) {
    count += findings.size();
    for (const state::Entry& finding : findings) {
      if (flags.repairs.empty()) {
        output.write(flags.json ? service::json_line(service::describe_finding(finding))
                                : readable(finding));
      } else if (finding.note.reason == flags.repairs) {
        const auto repair = service::repair_of(finding);
        output.write(repair ? list_line(*repair) + '\n' : "# " + finding.note.message + '\n');
      }
    }
  });
  output.commit();
  fmt::print(stderr, "Nothing changed. Resources seen: {}; findings: {}.\n", resources, count);
}

}  // namespace reconciler::cli
