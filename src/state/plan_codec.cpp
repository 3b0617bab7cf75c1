#include "reconciler/state/plan_codec.hpp"

#include <nlohmann/json.hpp>

#include "reconciler/base/error.hpp"

namespace reconciler::state {
namespace {

// Each type lists its parts once, for both directions.
void each_part(auto& quad, auto visit, const rdf::Quad* /*type*/) {
  visit(quad.subject), visit(quad.predicate), visit(quad.object), visit(quad.graph);
}
void each_part(auto& move, auto visit, const rdf::Move* /*type*/) {
  visit(move.from), visit(move.to);
}
void each_part(auto& retirement, auto visit, const merge::Retirement* /*type*/) {
  visit(retirement.iri), visit(retirement.successor);
}

template <class Item>
void each_term(Item& item, const auto& visit) {
  if constexpr (std::is_same_v<std::remove_const_t<Item>, rdf::Term>) {
    visit(item);
  } else {
    each_part(
        item, [&](auto& part) { each_term(part, visit); }, &item);
  }
}

void each_list(auto& plan, const auto& visit) {
  visit("members", plan.members);
  visit("records", plan.records);
  visit("chosen", plan.chosen);
  visit("beaten", plan.beaten);
  visit("retired", plan.retired);
  visit("earlier_links", plan.earlier_links);
  visit("add", plan.change.add);
  visit("moves", plan.change.moves);
  visit("remove", plan.change.remove);
  visit("remove_last", plan.change.remove_last);
}

/// These only inform, and are stored only where they are not empty.
void each_optional_list(auto& plan, const auto& visit) {
  visit("gathered", plan.gathered);
  visit("left_out", plan.left_out);
  visit("later_edits", plan.later_edits);
  visit("withheld", plan.withheld);
}

}  // namespace

std::string encode(const merge::Plan& plan) {
  nlohmann::json stored = {{"key", plan.key}};
  if (plan.is_named) stored["named"] = true;
  nlohmann::json::array_t terms;
  rdf::TermMap<size_t> numbers;
  const auto write = [&](const char* name, const auto& list) {
    nlohmann::json::array_t numbered;
    for (const auto& item : list) {
      each_term(item, [&](const rdf::Term& term) {
        const auto [number, is_new] = numbers.try_emplace(term, terms.size());
        if (is_new) terms.emplace_back(term.encoded());
        numbered.emplace_back(number->second);
      });
    }
    stored[name] = std::move(numbered);
  };
  each_list(plan, write);
  each_optional_list(plan, [&](const char* name, const auto& list) {
    if (!list.empty()) write(name, list);
  });
  stored["terms"] = std::move(terms);
  std::string bytes;
  nlohmann::json::to_msgpack(stored, bytes);
  return bytes;
}

std::optional<std::string> without_links(std::string_view bytes, const rdf::Terms& persons) {
  const auto is_spelt = [&](const rdf::Term& it) { return bytes.find(it.encoded()) != bytes.npos; };
  if (std::ranges::none_of(persons, is_spelt)) return std::nullopt;
  merge::Plan plan = decode_plan(bytes);
  size_t erased = 0;
  const auto strip = [&]<class Item>(const char* /*name*/, std::vector<Item>& list) {
    if constexpr (std::is_same_v<Item, rdf::Quad> || std::is_same_v<Item, rdf::Move>) {
      erased += std::erase_if(list, [&](const Item& item) {
        bool names_one = false;
        each_term(item,
                  [&](const rdf::Term& term) { names_one |= merge::contains(persons, term); });
        return names_one;
      });
    }
  };
  each_list(plan, strip);
  each_optional_list(plan, strip);
  return erased > 0 ? std::optional(encode(plan)) : std::nullopt;
}

merge::Plan decode_plan(std::string_view bytes) try {
  const auto stored = nlohmann::json::from_msgpack(bytes);
  rdf::Terms terms;
  for (const auto& term : stored.at("terms")) {
    terms.push_back(rdf::Term::decode(term.get_ref<const std::string&>()));
  }
  merge::Plan plan{.key = stored.at("key"), .is_named = stored.contains("named")};
  const auto read = [&](const char* name, auto& list) {
    const nlohmann::json& numbers = stored.at(name);
    for (size_t next = 0; next < numbers.size();) {
      each_term(list.emplace_back(), [&](rdf::Term& term) { term = terms.at(numbers.at(next++)); });
    }
  };
  each_list(plan, read);
  each_optional_list(plan, [&](const char* name, auto& list) {
    if (stored.contains(name)) read(name, list);
  });
  return plan;
} catch (const std::exception&) {
  throw Error(Fault::System, "A plan in the journal is damaged");
}

}  // namespace reconciler::state
