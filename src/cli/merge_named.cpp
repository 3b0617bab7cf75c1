#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "merge_flags.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/input_file.hpp"

namespace reconciler::cli {

service::NamedMerges named_merges(const MergeFlags& flags) {
  if (!flags.same_list.empty()) {
    const InputFile file(flags.same_list);
    return service::read_named_list(file.bytes(), file.name());
  }
  const std::string lines = fmt::to_string(fmt::join(flags.same, "\n"));
  if (flags.keep.empty()) return service::read_named_list(lines, "--same");
  if (flags.same.size() > 1) throw Error(Fault::WrongCall, "--keep needs one --same");
  nlohmann::json named = {{"master", lines}};
  if (lines.find(',') != lines.npos)
    named = as_json(service::read_named_list(lines, "--same").front());
  for (const std::string& choice : flags.keep) {
    const size_t equals = choice.find('=');
    if (equals == choice.npos) throw Error(Fault::WrongCall, "--keep must be FIELD=VALUE");
    named["values"][choice.substr(0, equals)] = choice.substr(equals + 1);
  }
  return {service::read_named_merge(named)};
}

void refuse_unsettled(int64_t held, int64_t failed, std::string_view outcome) {
  std::vector<std::string> needs;
  if (held > 0) needs.push_back(fmt::format("{} held: if they are the same, add --confirm", held));
  if (failed > 0) needs.push_back(fmt::format("{} failed: mend what is shown", failed));
  if (!needs.empty()) throw Error(Fault::Conflict, "{}. {}", fmt::join(needs, ". "), outcome);
}

}  // namespace reconciler::cli
