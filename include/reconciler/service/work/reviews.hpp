#pragma once

#include "reconciler/service/work/describe.hpp"
#include "reconciler/state/reviews.hpp"

namespace reconciler::service {

/// How one kind of question is shown and decided. Each call looks at the review again under the
/// kind's own lock, and throws `Conflict` if somebody else came first.
class ReviewKind {
 public:
  virtual ~ReviewKind() = default;

  /// What it adds to the description that all reviews have.
  virtual Described describe(const state::Review& review) = 0;
  /// Describes what came of it, or would.
  virtual Described accept(int64_t id, const nlohmann::json& choices, bool dry_run) = 0;
  virtual void reject(int64_t id) = 0;
  virtual void withdraw(int64_t id, bool force) = 0;
};

/// What reviews of every kind show, without their members.
Described describe_question(const state::Review& review);

/// The questions for people, of every kind.
class Reviews {
 public:
  explicit Reviews(state::Reviews& table) : table_(table) {}

  /// Define every kind before the first request.
  void define(std::string_view name, std::shared_ptr<ReviewKind> kind) {
    kinds_[std::string(name)] = std::move(kind);
  }
  ReviewKind& kind_of(int64_t id) { return *kinds_.at(find(id).kind); }

  /// The id itself, or that of the review that has taken its place; 0 if there is neither.
  int64_t current(int64_t id);
  /// Throws `NotFound`, or `Conflict` for one that has been superseded.
  state::Review find(int64_t id);
  /// The same, and `Conflict` for one that has been withdrawn.
  state::Review find_standing(int64_t id);
  /// The same, and `Conflict` for one that has been decided.
  state::Review find_held(int64_t id);
  /// Those that are found, and how many of each kind have their status.
  auto list(const state::ReviewSearch& search) {
    return std::pair(table_.list(search), table_.count_by_kind(search.status, search.profile));
  }
  Described describe(const state::Review& review);

 private:
  state::Reviews& table_;
  std::map<std::string, std::shared_ptr<ReviewKind>> kinds_;
};

}  // namespace reconciler::service
