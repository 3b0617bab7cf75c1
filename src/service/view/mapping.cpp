#include "mapping.hpp"

#include <nlohmann/json.hpp>

#include "kindred_columns.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::service::view {
namespace {

using state::Column;

/// The spelling that the view has for this field, or else its own.
std::string spelt_as_known(const std::vector<std::string>& fields, std::string_view name) {
  if (name.empty()) throw Error(Fault::BadInput, "A field needs a name");
  const auto known = table::find_column(fields, name);
  return known ? fields[*known] : std::string(name);
}

/// A setting that names a column would no longer hold under another name.
bool is_named_in(const match::Settings& settings, const std::string& column) {
  std::vector<std::string> names = {settings.master.recency_column};
  for (const auto& role : settings.roles) names.push_back(role.column);
  for (const auto& rule : settings.never_differ) names.push_back(rule.column);
  for (const auto& [name, selector] : settings.master.selectors) names.push_back(name);
  if (settings.distance_rule) {
    names.push_back(settings.distance_rule->discriminator);
    for (const auto& [name, weight] : settings.distance_rule->weights) names.push_back(name);
  }
  return table::find_column(names, column).has_value();
}

class Mapper {
 public:
  Mapper(Edit& edit, const Posted& posted) : edit_(edit), posted_(posted) {
    for (const std::string& name : posted.fields()) columns_.push_back({system_, name});
  }

  Mapped map() {
    take_given();
    for (Column& column : columns_) recall(column);
    part_those_that_meet();
    infer();
    return store();
  }

 private:
  const Column* stored(const Column& column) const {
    const auto found = std::ranges::find_if(stored_, [&](const Column& it) {
      return it.system == column.system && it.name == column.name;
    });
    return found == stored_.end() ? nullptr : &*found;
  }

  void take_given() {
    for (const auto& [name, field] : posted_.upload().mapping) {
      Column& column = columns_[table::require_column(posted_.fields(), name)];
      column.field = spelt_as_known(fields_, field);
      column.is_given = true;
    }
  }

  void recall(Column& column) const {
    if (column.is_given) return;
    if (const Column* known = stored(column)) {
      column = *known;
    } else if (const auto field = table::find_column(fields_, column.name)) {
      column.field = fields_[*field];
    }
  }

  /// Two columns of one file do not mean the same, whatever was inferred before.
  void part_those_that_meet() {
    std::map<std::string, int> uses;
    for (const Column& column : columns_) {
      ++uses[field_key(column.name)];
      const std::string field = field_key(column.field);
      if (!field.empty() && field != field_key(column.name)) ++uses[field];
    }
    for (Column& column : columns_) {
      const std::string field = field_key(column.field);
      if (field.empty() || field == field_key(column.name) || uses[field] == 1) continue;
      if (column.is_given) {
        throw Error(Fault::BadInput, "'{}' is mapped to '{}', which another column has too",
                    column.name, column.field);
      }
      column.field = spelt_as_known(fields_, column.name);
    }
  }

  /// One record is too little to show that a system has renamed a column, or to map one of no
  /// system.
  void infer() {
    std::vector<std::string> open, free = fields_;
    for (const Column& column : columns_) {
      std::erase(free, column.field);
      if (column.field.empty() && !is_named_in(edit_.settings(), column.name)) {
        open.push_back(column.name);
      }
    }
    for (const Column& column : stored_) {
      if (posted_.is_one_object() && column.system == system_) std::erase(free, column.field);
    }
    if (open.empty() || free.empty() || (system_.empty() && posted_.is_one_object())) return;
    const auto kin = find_kindred_columns(edit_.file, edit_.settings(), posted_, open, free);
    for (Column& column : columns_) {
      if (kin.contains(column.name)) column.field = kin.at(column.name);
    }
  }

  Mapped store() {
    Mapped mapped;
    bool has_changed = false;
    for (Column& column : columns_) {
      if (column.field.empty()) column.field = column.name;
      const Column* known = stored(column);
      if (known && known->field == column.field) continue;
      if (std::max(column.name.size(), column.field.size()) > kMaxIdBytes) {
        throw Error(Fault::TooLarge, "A field's name is over {} bytes", kMaxIdBytes);
      }
      if (std::ranges::count(fields_, column.field) == 0) add_field(column.field, mapped);
      edit_.file.columns.put(column);
      has_changed = true;
      mapped.moves_stored_values |= known != nullptr;
    }
    if (has_changed) edit_.file.columns.publish();
    mapped.columns = std::move(columns_);
    return mapped;
  }

  void add_field(const std::string& field, Mapped& mapped) {
    if (fields_.size() == kMaxFields) {
      throw Error(Fault::TooLarge, "With '{}' the sources would have over {} different fields",
                  field, kMaxFields);
    }
    fields_.push_back(field);
    mapped.has_new_fields = true;
  }

  Edit& edit_;
  const Posted& posted_;
  const std::string& system_ = posted_.upload().system;
  const state::Columns stored_ = edit_.file.columns.list();
  std::vector<std::string> fields_ = edit_.file.sources.fields();
  state::Columns columns_;  ///< With no field until one is found.
};

}  // namespace

Mapped map_columns(Edit& edit, const Posted& posted) { return Mapper(edit, posted).map(); }

void follow_mapping(Edit& edit) {
  // A record that has both a column and its field keeps both, and an export would lack one.
  in_portions(edit.file, [&](std::vector<state::Source> sources) {
    const Batch batch(std::move(sources));
    if (const auto& column = batch.unmapped_column()) {
      throw Error(Fault::Conflict, "Some sources have both '{}' and the field that it would go to",
                  *column);
    }
  });
  edit.file.tally().sources == 0 || edit.awaits_consent() ? edit.reindex() : edit.regroup_all();
}

void correct_mapping(SingleView& view, const Column& column) {
  Edit::run(view, [&](Edit& edit) {
    state::ViewFile& file = edit.file;
    state::Columns columns = file.columns.list();
    const auto known = std::ranges::find_if(columns, [&](const Column& it) {
      return it.system == column.system && field_key(it.name) == field_key(column.name);
    });
    if (known == columns.end()) {
      throw Error(Fault::NotFound, "The system '{}' has no column '{}'", column.system,
                  column.name);
    }
    const std::string field = spelt_as_known(file.sources.fields(), column.field);
    file.columns.put({known->system, known->name, field, /*is_given=*/true});
    file.columns.publish();
    const std::vector<std::string> fields = file.sources.fields();
    if (fields.size() > kMaxFields || field.size() > kMaxIdBytes) {
      throw Error(Fault::TooLarge, "There can be {} fields, with names of {} bytes", kMaxFields,
                  kMaxIdBytes);
    }
    if (std::ranges::count(fields, known->field) == 0)
      file.decisions.move_pins(known->field, field);
    const Described detail = {{"system", known->system}, {"column", known->name}, {"field", field}};
    edit.record({.action = "map", .detail = detail.dump()});
    if (field != known->field) follow_mapping(edit);
  });
}

Described describe_mapping(const state::Columns& columns) {
  Described described = Described::array();
  for (const auto& [system, name, field, is_given] : columns) {
    const bool is_own = field_key(name) == field_key(field);
    const std::string_view origin = is_own ? "name" : "inferred";
    described.push_back({{"system", system},
                         {"column", name},
                         {"field", field},
                         {"by", is_given ? "person" : origin}});
  }
  return described;
}

}  // namespace reconciler::service::view
