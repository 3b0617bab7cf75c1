#include <charconv>

#include "../search/model_keys.hpp"
#include "../view/catalog.hpp"
#include "../view/golden.hpp"
#include "collection.hpp"
#include "reconciler/service/view/reading.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service::reconcile {
namespace {

/// For a field that the matcher has been told to ignore, or takes for something else.
bool is_named_as_national_number(const std::string& field) {
  static constexpr auto kParts = std::to_array<std::string_view>(
      {"rrn", "ssn", "bsn", "insz", "niss", "nino", "nationalid", "nationaln", "nationalreg",
       "nationalins", "rijksregister", "registrenational", "socialsec", "socsec", "burgerservice"});
  const std::string words = ' ' + text::fold_words(field), letters = text::fold_letters(field);
  return std::ranges::any_of(kParts, [&](std::string_view part) {
    const bool is_abbreviation = part.size() <= 4;
    return is_abbreviation ? words.find(' ' + std::string(part)) != words.npos
                           : letters.find(part) != letters.npos;
  });
}

class Masters : public Collection {
 public:
  Masters(view::SingleView& view, const Settings& settings)
      : Collection(type_of_masters(), view.settings, settings), view_(view) {
    if (!catalog_) return;
    using enum match::Role;
    for (const auto& [column, role] : catalog_->model.roles()) {
      if (role != Id) properties_.push_back({column, role});
    }
    const bool are_people = with_role(GivenName) || with_role(FamilyName) || with_role(FullName) ||
                            with_role(BirthDate);
    for (Property& property : properties_) {
      property.may_be_national_number =
          (are_people && property.role == Identifier) || is_named_as_national_number(property.id);
      field_keys_.push_back(view::field_key(property.id));
    }
    if (file_.tally().sources > search::kAllCandidatesUpTo) return;
    file_.sources.each([&](state::Source&& source) { few_.push_back(source.serial); });
  }

  std::optional<Index> index() const override {
    if (!catalog_) return std::nullopt;
    return Index{catalog_->model, catalog_->keys(), catalog_->text()};
  }

  std::vector<std::string> ids_found(const std::string& words, size_t limit) const override {
    std::vector<std::string> ids;
    if (words.empty()) return ids;
    const view::Search asked{.text = words, .limit = static_cast<int64_t>(limit)};
    for (const int64_t id : view::find_masters(view_, asked).ids) ids.push_back(std::to_string(id));
    return ids;
  }

  std::vector<int64_t> sure_candidates(const Reading& /*reading*/) const override { return few_; }

  Gathered gather(const std::vector<int64_t>& records) const override {
    std::vector<state::Source> sources;
    file_.database.transaction([&] {
      for (const int64_t master : catalog_->masters_of(records)) {
        file_.sources.each_of_master(
            master, [&](state::Source&& source) { sources.push_back(std::move(source)); });
      }
    });
    const auto batch = std::make_shared<const view::Batch>(std::move(sources));
    Gathered gathered{batch, batch->records()};
    for (auto& [master, rows] : batch->rows_by_master())
      gathered.rows[std::to_string(master)] = std::move(rows);
    return gathered;
  }

  void add_row(const Reading& reading, match::Records& records) const override {
    std::vector<match::Cell> cells;
    for (const auto& [property, value] : reading) cells.push_back({property, value});
    records.add(cells);
  }

 private:
  std::optional<Entity> read(const std::string& id) const override {
    int64_t number = 0;
    const char* end = id.data() + id.size();
    if (!catalog_ || id.starts_with('0') || std::from_chars(id.data(), end, number).ptr != end ||
        number <= 0) {
      return std::nullopt;
    }
    std::optional<view::Golden::Stored> stored;
    file_.database.transaction([&] {
      if (const int64_t living = file_.masters.resolve(number)) stored.emplace(file_, living);
    });
    if (!stored || stored->sources.empty()) return std::nullopt;
    const view::Golden golden(std::move(*stored), catalog_->rules);
    auto values = golden.values();
    Entity entity{std::to_string(golden.id())};
    for (size_t at = 0; at < properties_.size(); ++at)
      entity.values[properties_[at].id] = std::move(values[field_keys_[at]].texts);
    return entity;
  }

  view::SingleView& view_;
  state::ViewFile& file_ = view_.reader;
  const std::shared_ptr<const view::Catalog> catalog_ = view_.catalog();
  std::vector<std::string> field_keys_;  ///< Of each property.
  std::vector<int64_t> few_;             ///< All sources, or none if they are many.
};

}  // namespace

Described type_of_masters() { return {{"id", "master"}, {"name", "Master"}}; }

Opened open_masters(view::SingleView& view, const Settings& settings) {
  return std::make_shared<Masters>(view, settings);
}

}  // namespace reconciler::service::reconcile
