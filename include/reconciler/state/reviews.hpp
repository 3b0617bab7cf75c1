#pragma once

#include "reconciler/base/names.hpp"
#include "reconciler/merge/guards.hpp"
#include "reconciler/merge/plan.hpp"
#include "reconciler/sqlite/database.hpp"
#include "reconciler/state/history.hpp"

namespace reconciler::state {

enum class ReviewStatus { Held, Accepted, Rejected, Superseded, Withdrawn };
inline constexpr Names<ReviewStatus, 5> kReviewStatuses = {
    {"held", "accepted", "rejected", "superseded", "withdrawn"}};

/// The reason of a review that an undo leaves.
inline constexpr std::string_view kUndoneReason = "undone";

/// A question for a person, whether some members are the same, and its answer.
struct Review {
  int64_t id = 0;
  std::string kind;
  ReviewStatus status = ReviewStatus::Held;
  std::string topic;  ///< Such as the key. One review is held for each.
  merge::Hold note;
  std::string detail;  ///< A JSON object that the kind adds, or empty.
  Time created = 0;
  Time decided = 0;
  int64_t merge = 0;  ///< The journal's entry, once accepted.
  merge::Plan plan;   ///< Its key, members and records.
  Author by;          ///< Of the decision.
  /// Of a decision: a number for each member, the same for those whom it does not keep apart.
  /// Without any, a rejection keeps all apart.
  std::vector<size_t> parts;
  std::string version;    ///< Stands for what the kind shows beside the plan.
  int64_t successor = 0;  ///< The review that has superseded it, if any.
  std::string profile;    ///< Empty for the default one. Each has topics of its own.
};

/// Whether two plans have the same members, in any order, and the same records.
bool shows_the_same(const merge::Plan& a, const merge::Plan& b);

/// A review that names some of the members that were asked for.
struct ReviewOverlap {
  int64_t id = 0;
  std::string kind;
  ReviewStatus status = ReviewStatus::Held;
  std::string topic;
  std::string reason;
  size_t shared = 0;
};

struct ReviewSearch {
  ReviewStatus status = ReviewStatus::Held;
  std::string kind;  ///< Empty for all.
  std::string profile;
  int64_t after = 0;  ///< The id of the one that comes before the first.
  int64_t limit = 100;
  bool is_latest_first = false;  ///< By the time of the decision; or else oldest first.
};

class Reviews {
 public:
  Reviews(sqlite::Database& database, History& history) : database_(database), history_(history) {}

  /// Returns the id. If the same is held already, that is the one; whatever else is held on the
  /// topic is superseded, so that nobody accepts what they have not seen.
  int64_t add(const Review& review);
  /// Adds the event to the history. If it is an `accept`, a `reject` or a `withdraw`, its review
  /// gets that status in the same commit.
  void decide(const Event& event);
  /// For the acceptance that is about to be made.
  void set_parts(int64_t id, const std::vector<size_t>& parts);
  void supersede(int64_t id, int64_t successor = 0);
  void set_version(int64_t id, std::string_view version);
  /// The decisions that name a retired person are found by the successor too.
  void follow(const merge::Retirement& retirement);
  void remove(int64_t id);
  void remove_held(std::string_view topic, std::string_view profile);
  /// Removes what was held for a kind and has not been added again since then, except for `reason`.
  void remove_unseen(std::string_view kind, Time since, std::string_view except_reason = {},
                     std::string_view profile = {});

  std::optional<Review> find(int64_t id);
  std::vector<Review> list(const ReviewSearch& search);
  std::map<std::string, int64_t> count_by_kind(ReviewStatus status, std::string_view profile);
  int64_t count(ReviewStatus status, std::string_view kind = {}, std::string_view profile = {});
  std::vector<Review> on_topic(std::string_view topic);
  /// Those on the key, and the pairs of look-alikes of which one has it.
  std::vector<Review> with_key(std::string_view key);
  /// The held and decided reviews that name any of these.
  std::vector<ReviewOverlap> naming(const rdf::Terms& members, bool withdrawn_too = false);
  /// Every held and decided review of a kind.
  std::vector<ReviewOverlap> of_kind(std::string_view kind);
  /// How many were raised on each day since then, other than by an undo, by the day's start in UTC.
  std::map<Time, int64_t> raised_by_day(Time since, std::string_view profile);

  /// Removes it; of a decision, the bare members stay, or the next sweep would overrule it.
  void erase(const Review& review);
  /// Erases those that were decided, withdrawn or superseded before then.
  void expire(Time before);

 private:
  std::vector<Review> select(std::string_view condition, const sqlite::Arguments& arguments);

  sqlite::Database& database_;
  History& history_;
};

}  // namespace reconciler::state
