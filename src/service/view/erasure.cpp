#include "erasure.hpp"

#include <nlohmann/json.hpp>

#include "identity.hpp"
#include "reconciler/match/placeholders.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::view {

Marks record_marks(const state::Source& source, const match::Records& records, size_t row) {
  // Without a system, only the columns tell whose id it is.
  const std::string owner = source.system.empty() ? fmt::format("shape {}", source.shape)
                                                  : fmt::format("system {}", source.system);
  Marks marks = {fmt::format("{}\n{}", owner, source.own_id.empty() ? source.id : source.own_id)};
  const std::string content = content_of(records, row, source.id_field);
  if (!content.empty()) marks.push_back("content\n" + content);
  return marks;
}

PersonMarks::PersonMarks(const match::Records& records, const match::Model& model,
                         const std::string& renaming)
    : records_(records) {
  const auto fields = nlohmann::json::parse(renaming.empty() ? "{}" : renaming);
  for (size_t column = 0; column < records.columns().size(); ++column) {
    const std::string& name = records.columns()[column];
    if (const auto role = role_of(model, fields.value(name, name))) {
      columns_.emplace_back(*role, column);
    }
  }
  std::ranges::sort(columns_);
}

Marks PersonMarks::of(size_t row, const std::string& system, bool everywhere) const {
  using enum match::Role;
  std::string name;
  std::string birth;
  Marks marks;
  for (const auto& [role, column] : columns_) {
    const bool is_birth = role >= BirthDate && role <= BirthDay;
    const bool is_contact = role == Address || role == Phone || role == Identifier;
    if (!is_own_name(role) && !is_birth && !is_contact && role != Email) continue;
    const std::string value = text::fold_words(records_.cell(row, column));
    if (value.empty() || match::is_placeholder(value)) continue;
    if (is_own_name(role) || is_birth) {
      ((is_birth ? birth : name) += value) += ' ';
    } else if (!name.empty() && (role == Email || !birth.empty())) {
      const std::string person = fmt::format("{}\n{}\n{}", name, role == Email ? "" : birth, value);
      marks.push_back(fmt::format("person in {}\n{}", system, person));
      if (everywhere) marks.push_back("person\n" + person);
    }
  }
  return marks;
}

void remember_erasure(state::ViewFile& file, const match::Model& model,
                      const std::vector<state::Source>& versions) {
  const bool is_last = file.masters.members(versions.front().master).size() == 1;
  for (const state::Source& version : versions) {
    const Batch batch(std::vector{version});
    for (const Marks& marks :
         {record_marks(version, batch.records(), 0),
          PersonMarks(batch.records(), model).of(0, version.system, is_last)}) {
      for (const std::string& mark : marks) file.erasures.add(mark);
    }
  }
}

}  // namespace reconciler::service::view
