#include "reconciler/service/work/reviews.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"

namespace reconciler::service {

state::Review Reviews::find(int64_t id) {
  auto review = table_.find(id);
  if (!review) throw Error(Fault::NotFound, "There is no review {}", id);
  if (review->status == state::ReviewStatus::Superseded) {
    if (const int64_t successor = current(id)) {
      throw Error(Fault::Conflict,
                  "The group of review {} has changed; review {} shows it as it is now", id,
                  successor);
    }
    throw Error(Fault::Conflict,
                "The group of review {} has changed; any question that is left has a new review",
                id);
  }
  return std::move(*review);
}

int64_t Reviews::current(int64_t id) {
  auto review = table_.find(id);
  while (review && review->status == state::ReviewStatus::Superseded)
    review = table_.find(review->successor);
  return review ? review->id : 0;
}

state::Review Reviews::find_standing(int64_t id) {
  state::Review review = find(id);
  if (review.status == state::ReviewStatus::Withdrawn)
    throw Error(Fault::Conflict, "Review {} has been withdrawn already", id);
  return review;
}

state::Review Reviews::find_held(int64_t id) {
  state::Review review = find(id);
  if (review.status != state::ReviewStatus::Held) {
    throw Error(Fault::Conflict, "Review {} has been {} already", id,
                state::kReviewStatuses(review.status));
  }
  return review;
}

Described describe_question(const state::Review& review) {
  return {{"id", id_or_null(review.id)},
          {"kind", review.kind},
          {"state", state::kReviewStatuses(review.status)},
          {"key", review.plan.key},
          {"reason", review.note.reason},
          {"message", review.note.message},
          {"created", time_or_null(review.created)},
          {"decided", time_or_null(review.decided)},
          {"merge", id_or_null(review.merge)}};
}

Described Reviews::describe(const state::Review& review) {
  Described described = describe_question(review);
  described["members"] = Described::array();
  described["records"] = Described::array();
  described.update(service::describe(review.by));
  if (!review.profile.empty()) described["profile"] = review.profile;
  if (!review.detail.empty()) described.update(Described::parse(review.detail));
  described.update(kinds_.at(review.kind)->describe(review));
  return described;
}

}  // namespace reconciler::service
