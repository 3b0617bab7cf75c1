#include "reconciler/service/registry/delta.hpp"

#include <spdlog/spdlog.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"
#include "reconciler/merge/snapshot.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::service {
namespace {

/// Parsing may take four times a body's size, so larger ones take turns.
constexpr size_t kLargestDeltaAtOnce = 256 << 10;

/// Sorts the resources of inserted statements.
class Insertions {
 public:
  explicit Insertions(const merge::Profiles& profiles) : profiles_(profiles) {}

  /// `object` is empty for a literal.
  void add(std::string_view subject, std::string_view predicate, std::string_view object) {
    for (const merge::Profile& profile : profiles_) {
      if (std::ranges::count(profile.key_path, predicate, &rdf::Term::value) > 0 ||
          (predicate == rdf::kType.value() && object == profile.type.value())) {
        keyed_.insert(rdf::Term::named(subject));
      }
    }
    if (predicate == rdf::kSameAs.value()) return;  // Ours, if the notifier sends those too.
    mentioned_.insert(rdf::Term::named(subject));
    if (!object.empty()) mentioned_.insert(rdf::Term::named(object));
  }

  rdf::Terms of_concern(state::Journal& journal) const {
    rdf::Terms resources = journal.perhaps_retired({mentioned_.begin(), mentioned_.end()});
    resources.insert(resources.end(), keyed_.begin(), keyed_.end());
    merge::sort_unique(resources);
    return resources;
  }

 private:
  const merge::Profiles& profiles_;
  rdf::TermSet keyed_;
  rdf::TermSet mentioned_;
};

/// JavaScript writes half a surrogate pair as it is, and parsers refuse that.
std::string without_lone_surrogates(std::string_view json) {
  constexpr std::string_view kReplacement = "\\uFFFD";
  const auto starts_half = [&](size_t at, std::string_view digits) {
    const std::string_view escape = json.substr(std::min(at, json.size()), kReplacement.size());
    return escape.size() == kReplacement.size() &&
           (escape.starts_with("\\ud") || escape.starts_with("\\uD")) &&
           digits.find(escape[3]) != digits.npos;
  };
  std::string mended(json);
  for (size_t at = json.find('\\'); at != json.npos; at = json.find('\\', at + 2)) {
    if (starts_half(at, "89abAB") && starts_half(at + kReplacement.size(), "cdefCDEF")) {
      at += kReplacement.size();
    } else if (starts_half(at, "89abcdefABCDEF")) {
      mended.replace(at, kReplacement.size(), kReplacement);
    }
  }
  return mended;
}

/// Takes the few texts that it needs from a stream of JSON, and passes over all else: the proxies
/// send values on as any kind of JSON. In both formats each part lies at the same depth.
class DeltaReader : public nlohmann::json::json_sax_t {
 public:
  DeltaReader(Insertions& insertions, const Directories& directories)
      : insertions_(insertions), directories_(directories) {}

  void read(const std::string& json) {
    nlohmann::json::sax_parse(json, this);
    if (!is_delta_) {
      throw Error(Fault::BadInput, "A delta is a list of change sets, or an object with \"delta\"");
    }
    if (first_problem_.empty()) return;
    if (!has_read_any_) throw Error(Fault::BadInput, "{}", first_problem_);
    spdlog::warn("{}; the rest of it is taken", first_problem_);
  }

  bool null() override { return enter(Shape::Scalar) && leave(); }
  bool boolean(bool /*value*/) override { return null(); }
  bool number_integer(int64_t /*value*/) override { return null(); }
  bool number_unsigned(uint64_t /*value*/) override { return null(); }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return null(); }
  bool binary(binary_t& /*value*/) override { return null(); }
  bool start_object(size_t /*size*/) override { return enter(Shape::Object); }
  bool start_array(size_t /*size*/) override { return enter(Shape::List); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(std::string& name) override {
    if (depth_ <= kValue) path_[depth_].name = name;
    return true;
  }

  bool string(std::string& text) override {
    const bool is_value =
        is_genesis_ ? depth_ == kTerm : depth_ == kValue && path_[kValue].name == "value";
    if (is_value && is_in_list() && part_named() < texts_.size())
      texts_[part_named()] = std::move(text);
    return null();
  }

  bool parse_error(size_t byte, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    throw Error(Fault::BadInput, "The delta is not JSON, at byte {}", byte);
  }

 private:
  enum Depth : size_t { kRoot, kChangeSet, kList, kQuad, kTerm, kValue };
  enum class Shape { Scalar, Object, List };
  struct Step {
    std::string name;
    size_t index = 0;
  };
  static constexpr std::array<std::string_view, 3> kParts = {"subject", "predicate", "object"};

  bool is_in_change_set() const { return !is_genesis_ || path_[kChangeSet].name == "delta"; }
  bool is_in_inserts() const { return is_in_change_set() && path_[kList].name == "inserts"; }
  bool is_in_list() const {
    return is_in_inserts() || (is_in_change_set() && path_[kList].name == "deletes");
  }
  std::string_view name_of(size_t part) const {
    return is_genesis_ ? kParts[part].substr(0, 1) : kParts[part];
  }
  size_t part_named() const {
    size_t part = 0;
    while (part < kParts.size() && path_[kTerm].name != name_of(part)) ++part;
    return part;
  }
  std::string place() const {
    return is_genesis_ ? "delta" : fmt::format("[{}]", path_[kChangeSet].index);
  }

  bool enter(Shape shape) {
    if (depth_ == kRoot) {
      is_genesis_ = shape == Shape::Object;
      is_delta_ = shape == Shape::List;
    } else if (depth_ == kChangeSet) {
      is_delta_ |= is_in_change_set();
      has_list_ = false;
    } else if (depth_ == kList && is_in_inserts() && shape != Shape::List) {
      refuse_change_set();
    } else if (depth_ == kList && shape == Shape::List) {
      has_list_ |= path_[kList].name == "inserts" || path_[kList].name == "deletes";
    } else if (depth_ == kQuad) {
      texts_ = {};
    }
    if (++depth_ <= kValue) path_[depth_] = {};
    return true;
  }

  bool leave() {
    if (--depth_ == kChangeSet && is_in_change_set() && !has_list_) refuse_change_set();
    if (depth_ == kQuad && is_in_list()) take_quad();
    if (depth_ <= kValue) ++path_[depth_].index;
    return true;
  }

  [[noreturn]] void refuse_change_set() const {
    throw Error(Fault::BadInput, "In the delta, {}.inserts must be a list", place());
  }

  void take_quad() {
    const auto& [subject, predicate, object] = texts_;
    if (subject && predicate)
      directories_.notice(*subject, *predicate, object ? *object : std::string_view());
    if (!is_in_inserts()) return;
    if (subject && predicate) {
      // A literal that spells a retired IRI costs one needless look at the store.
      const bool may_be_iri = object && object->find(':') != object->npos;
      insertions_.add(*subject, *predicate, may_be_iri ? std::string_view(*object) : "");
      has_read_any_ = true;
    } else if (first_problem_.empty()) {
      first_problem_ =
          fmt::format("In the delta, {}.inserts[{}].{}{} must be a string", place(),
                      path_[kQuad].index, name_of(subject ? 1 : 0), is_genesis_ ? "" : ".value");
    }
  }

  Insertions& insertions_;
  const Directories& directories_;
  size_t depth_ = kRoot;
  std::array<Step, kValue + 1> path_;
  std::array<std::optional<std::string>, kParts.size()> texts_;
  bool is_genesis_ = false;
  bool is_delta_ = false;
  bool has_list_ = false;
  bool has_read_any_ = false;
  std::string first_problem_;
};

}  // namespace

rdf::Terms triggered_by(const rdf::Quads& inserted, Registry& registry) {
  Insertions insertions(registry.options.profiles);
  for (const auto& [subject, predicate, object, graph] : inserted)
    insertions.add(subject.name(), predicate.value(), object.is_literal() ? "" : object.name());
  return insertions.of_concern(registry.state.journal);
}

rdf::Terms triggered_by_delta(std::string_view json, Registry& registry) {
  if (json.empty()) {
    throw Error(Fault::BadInput, "The delta is empty: its rule needs resourceFormat: 'v0.0.1'");
  }
  static std::mutex large_deltas;
  std::unique_lock turn(large_deltas, std::defer_lock);
  if (json.size() > kLargestDeltaAtOnce) turn.lock();
  Insertions insertions(registry.options.profiles);
  DeltaReader(insertions, registry.directories).read(without_lone_surrogates(json));
  return insertions.of_concern(registry.state.journal);
}

}  // namespace reconciler::service
