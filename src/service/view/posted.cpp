#include "posted.hpp"

#include <fmt/ranges.h>
#include <simdjson.h>

#include <memory_resource>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "reconciler/base/error.hpp"
#include "reconciler/base/in_order.hpp"
#include "reconciler/golden/master.hpp"
#include "reconciler/match/matcher.hpp"
#include "reconciler/service/tables/appetite.hpp"

namespace reconciler::service::view {
namespace {

/// The position, from 1, of the first item of a JSON array that is no well-formed object; or 0.
/// The table reader names a line, which says little about an array on one line.
size_t first_bad_item(std::string_view bytes) {
  using Event = nlohmann::json::parse_event_t;
  if (!table::trimmed(bytes).starts_with('[')) return 0;
  struct Stop {};
  size_t position = 1;
  const auto count = [&](int depth, Event event, const nlohmann::json& /*parsed*/) {
    if (depth == 1 && (event == Event::value || event == Event::array_start)) throw Stop();
    if (std::cmp_greater(depth, table::kMaxJsonDepth)) throw Stop();
    const bool ends_item = depth == 1 && event == Event::object_end;
    position += ends_item;
    return !ends_item;
  };
  try {
    return nlohmann::json::parse(bytes, count, false).is_discarded() ? position : 0;
  } catch (const Stop&) {
    return position;
  }
}

table::Table read_body(const std::shared_ptr<const table::Source>& body,
                       const std::function<void(size_t)>& set_aside = {}) try {
  if (table::trimmed(body->text()).empty())
    throw Error(Fault::WrongCall, "The body holds no records");
  if (set_aside) set_aside(kToStoreSources.for_table(table::Reader(body)));
  return table::Table(body);
} catch (const Error& error) {
  const size_t position = error.fault() == Fault::BadInput ? first_bad_item(body->text()) : 0;
  if (position == 0) throw;
  throw Error(Fault::BadInput, "Record {} cannot be read. {}", position, error.what());
}

void require_one(const table::Table& table) {
  if (table.size() == 1) return;
  throw Error(Fault::BadInput, "The body must hold one record, not {}", table.size());
}

}  // namespace

Posted::Posted(const Upload& upload)
    : upload_(upload), table_(read_body(upload.source, upload.set_aside)) {
  if (size() == 0) {
    // One line of CSV is a header, but without the id's name it was meant as a record.
    if (!table_.columns().empty()) find_id_column();
    return;
  }
  records_.add(table_);
  id_column_ = find_id_column();
  if (id_column_ && !is_id_a_value()) id_field_ = records_.columns()[*id_column_];
  shape_ = shape();
  check_records();
}

Posted::Posted(const Upload& upload, const std::string& id_field)
    : upload_(upload), table_(read_body(upload.source)), id_field_(id_field) {
  require_one(table_);
  records_.add(table_);
  if (!id_field.empty()) id_column_ = table_.layout().require(id_field);
  shape_ = shape();
  check_records();
}

int64_t Posted::shape() const {
  return static_cast<int64_t>(rdf::hash_of(
      fmt::format("{} {}", id_column_.value_or(SIZE_MAX), fmt::join(records_.columns(), "\n"))));
}

std::string_view Posted::id(size_t row) const {
  return id_column_ ? table::trimmed(table_.cell(row, *id_column_)) : "";
}

bool Posted::is_one_object() const {
  return size() == 1 && table_.layout().format == table::Format::JsonLines;
}

match::Records Posted::sample() const {
  match::Records sample;
  std::vector<match::Cell> cells(records_.columns().size());
  for (size_t row = 0; row < size(); row += size() / kSampleRows + 1) {
    for (size_t at = 0; at < cells.size(); ++at) {
      cells[at] = {records_.columns()[at], records_.cell(row, at)};
    }
    sample.add(cells);
  }
  return sample;
}

/// A long customer number looks like a phone or a national number, so for those the header decides.
bool Posted::is_id_a_value() const {
  using enum match::Role;
  const std::string& name = records_.columns()[*id_column_];
  if (upload_.id_field.empty() || name == "id" || name == "_id") return false;
  const match::Role role = match::infer_roles(sample())[*id_column_].role;
  if (role == Email || role == FullName || role == FamilyName || role == Name) return true;
  match::Records header;
  header.add(std::array{match::Cell{name, ""}});
  return (role == Phone || role == Identifier) && match::infer_roles(header)[0].role == role;
}

std::vector<std::string> Posted::warnings() const {
  std::vector<std::string> warnings = table_.reader().warnings();
  if (!id_column_ && size() > 0) {
    warnings.emplace_back(
        "The records have no id, so one that has changed will be added beside the old one. If a "
        "column identifies them, name it as the id");
  }
  return warnings;
}

std::optional<size_t> Posted::find_id_column() const {
  if (!upload_.id_field.empty()) return table_.layout().require(upload_.id_field);
  // MongoDB exports an ObjectId as {"$oid": "..."}.
  for (const std::string_view name : {"_id", "_id.$oid", "id"}) {
    if (const auto column = table_.layout().find(name)) return *column;
  }
  if (size() == 0) {
    throw Error(Fault::BadInput,
                "The body is one line that is neither JSON nor a header with an id");
  }
  if (const auto doubt = table_.layout().doubt()) {
    throw Error(Fault::BadInput,
                "{}. There is no _id or id; name the field that identifies a record with ?id=FIELD",
                *doubt);
  }
  return std::nullopt;
}

void Posted::check_records() const {
  const auto is_utf8 = [](std::string_view text) { return simdjson::validate_utf8(text); };
  if (!is_utf8(table_.layout().header) || !is_utf8(upload_.system)) {
    throw Error(Fault::BadInput, "The header or the system's name is not UTF-8");
  }
  if (upload_.system.size() > kMaxIdBytes) {
    throw Error(Fault::TooLarge, "The system's name is over {} bytes", kMaxIdBytes);
  }
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_map<std::string_view, size_t> rows(size(), &memory);
  for (size_t row = 0; row < size(); ++row) {
    if (id_column_ && id(row).empty()) refuse(row, "has no " + table_.columns()[*id_column_]);
    if (id(row).size() > kMaxIdBytes) {
      refuse(row, fmt::format("has an id of over {} bytes", kMaxIdBytes));
    }
    if (table_.raw(row).size() > kMaxSourceBytes) {
      refuse(row, fmt::format("is over {} MiB", kMaxSourceBytes >> 20));
    }
    if (!is_utf8(table_.raw(row))) refuse(row, "is not UTF-8; mend it, or set encoding");
    if (!id_column_) continue;
    if (const auto [earlier, is_new] = rows.try_emplace(id(row), row); !is_new) {
      refuse(row, fmt::format("has the same id as record {}", earlier->second + 1));
    }
  }
}

void Posted::refuse(size_t row, std::string_view problem) const {
  throw Error(Fault::BadInput, "Record {} (line {}) {}", row + 1, table_.line(row), problem);
}

state::Source Posted::source(size_t row) const {
  return {.id = std::string(id(row)),
          .id_field = id_field_,
          .system = upload_.system,
          .shape = shape_,
          .document = golden::source_json(records_, row)};
}

void Posted::each(const std::function<void(state::Source&&, size_t row)>& visit) const {
  constexpr size_t kPortionRows = 4096;
  size_t visited = 0;
  Pipeline<std::vector<state::Source>> making([&](std::vector<state::Source> portion) {
    for (state::Source& made : portion) visit(std::move(made), visited++);
  });
  for (size_t first = 0; first < size(); first += kPortionRows) {
    making.add([this, first, end = std::min(first + kPortionRows, size())] {
      std::vector<state::Source> portion;
      for (size_t row = first; row < end; ++row) portion.push_back(source(row));
      return portion;
    });
  }
  making.finish();
}

std::vector<std::string> Posted::fields() const {
  std::vector<std::string> names = records_.columns();
  if (!id_field_.empty()) names.erase(names.begin() + static_cast<ptrdiff_t>(*id_column_));
  return names;
}

std::shared_ptr<const table::Source> one_record(std::string_view bytes) {
  return std::make_shared<table::Source>(
      bytes, "The body", table::ReadOptions{.most_inflated_bytes = kMaxSourceBytes});
}

state::Source unstored_source(std::string_view bytes) {
  const table::Table table = read_body(one_record(bytes));
  require_one(table);
  match::Records records;
  records.add(table);
  return {.document = golden::source_json(records, 0)};
}

}  // namespace reconciler::service::view
