#include "reads.hpp"

#include <fmt/ranges.h>

#include <map>

#include "graphs.hpp"
#include "reconciler/base/random.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "syntax.hpp"
#include "whole.hpp"

namespace reconciler::store {
namespace {

std::string any_quad(const AnyGraph& in) { return in("?g", "?s ?p ?o"); }

/// Reads the fragile literals of these subjects through STR, which is exact where results are not.
void add_exact_literals(SparqlClient& client, const AnyGraph& in, const rdf::Terms& subjects,
                        rdf::QuadSet& quads) {
  const auto pattern = [&](std::span<const rdf::Term> terms) {
    return restricted("?s", terms, fmt::format("{}BIND(STR(?o) AS ?text)", any_quad(in)));
  };
  const Rows rows = select_whole(client, {"s", "p", "o", "g", "text"}, subjects, pattern);
  for (size_t index = 0; index < rows.size(); ++index) {
    const auto row = rows[index];
    if (!rdf::is_fragile(row[2])) continue;
    const auto exact = rdf::Term::make(row[2].kind(), row[4].value(), row[2].annotation());
    quads.insert({row[0], row[1], exact, row[3]});
  }
}

/// Rows of ?s, ?p, ?o and ?g, read with the three IRIs in one cell, since JSON costs Virtuoso and a
/// proxy most for each cell. Gives nothing if one is not a plain IRI, which might not survive that.
std::optional<Rows> select_with_slots(SparqlClient& client, const rdf::Terms& resources,
                                      const PatternFor& pattern) {
  Rows packed = select_whole(client, {"slot", "o"}, resources, [&](auto terms) {
    return fmt::format(R"({{ {} BIND(CONCAT(STR(?s), " ", STR(?p), " ", STR(?g)) AS ?slot) }})",
                       pattern(terms));
  });
  const auto is_odd = [](unsigned char byte) { return byte > '~'; };
  rdf::TermCache terms;
  Rows rows{4};
  for (size_t index = 0; index < packed.size(); ++index) {
    const std::string_view slot = packed[index][0].value();
    if (std::ranges::count(slot, ' ') != 2 || std::ranges::any_of(slot, is_odd))
      return std::nullopt;
    const auto resource = [&](size_t begin, size_t end) {
      const std::string_view name = slot.substr(begin, end - begin);
      return name.starts_with(kNodeIdScheme) ? resource_named(name)
                                             : terms.make(rdf::Term::Kind::Iri, name);
    };
    const size_t first = slot.find(' ');
    const size_t second = slot.rfind(' ');
    rows.cells.insert(rows.cells.end(), {resource(0, first), resource(first + 1, second),
                                         packed[index][1], resource(second + 1, slot.size())});
  }
  return rows;
}

/// `pattern` binds ?s, ?p, ?o and ?g.
rdf::QuadSet read_quads(SparqlClient& client, const AnyGraph& in, const rdf::Terms& resources,
                        const PatternFor& pattern) {
  auto quick = client.is_behind_proxy() && !in.includes_default()
                   ? select_with_slots(client, resources, pattern)
                   : std::nullopt;
  Rows rows =
      quick ? std::move(*quick) : select_whole(client, {"s", "p", "o", "g"}, resources, pattern);
  rdf::QuadSet quads(rows.size());
  rdf::Terms with_fragile_values;
  for (auto cell = rows.cells.begin(); cell != rows.cells.end(); cell += 4) {
    if (rdf::is_fragile(cell[2])) {
      with_fragile_values.push_back(cell[0]);
    } else {
      quads.insert(
          {std::move(cell[0]), std::move(cell[1]), std::move(cell[2]), std::move(cell[3])});
    }
  }
  merge::sort_unique(with_fragile_values);
  add_exact_literals(client, in, with_fragile_values, quads);
  return quads;
}

/// The one predicate that each subject has in `quads`, if enough subjects share it to be worth a
/// branch of the query; else nothing. Every row costs the store time, and so does every branch.
rdf::TermMap<rdf::Term> common_only_predicates(const rdf::Quads& quads) {
  constexpr size_t kFewestSubjectsPerBranch = 50;
  rdf::TermMap<rdf::Term> predicates;
  for (const rdf::Quad& quad : quads) {
    rdf::Term& only = predicates.try_emplace(quad.subject, quad.predicate).first->second;
    if (only != quad.predicate) only = {};
  }
  rdf::TermMap<size_t> subjects_with;
  for (const auto& [subject, only] : predicates) ++subjects_with[only];
  for (auto& [subject, only] : predicates) {
    if (subjects_with[only] < kFewestSubjectsPerBranch || !is_writable(only)) only = {};
  }
  return predicates;
}

std::string about_each(const AnyGraph& in, std::span<const rdf::Term> subjects,
                       const rdf::TermMap<rdf::Term>& only_predicates) {
  std::map<rdf::Term, rdf::Terms> branches;
  for (const rdf::Term& subject : subjects)
    branches[only_predicates.at(subject)].push_back(subject);
  std::vector<std::string> patterns;
  patterns.reserve(branches.size());
  for (const auto& [predicate, terms] : branches) {
    patterns.push_back(restricted(
        "?s", terms,
        predicate
            ? fmt::format("{}BIND({} AS ?p)", in("?g", fmt::format("?s {} ?o", sparql(predicate))),
                          sparql(predicate))
            : any_quad(in)));
  }
  return fmt::format("{}", fmt::join(patterns, " UNION "));
}

/// The subjects of some quads, and a pattern for what the store has in their slots.
struct AlikeQuery {
  AlikeQuery(SparqlClient& client, const rdf::Quads& quads)
      : in(client), only_predicates(common_only_predicates(quads)) {
    // In this order most queries have one branch, and the longest answers are asked for first.
    std::vector<std::pair<rdf::Term, rdf::Term>> by_predicate;
    for (const auto& [subject, only] : only_predicates) by_predicate.emplace_back(only, subject);
    std::sort(by_predicate.begin(), by_predicate.end());
    for (const auto& [only, subject] : by_predicate) subjects.push_back(subject);
  }
  std::string operator()(std::span<const rdf::Term> some) const {
    return about_each(in, some, only_predicates);
  }

  AnyGraph in;
  rdf::TermMap<rdf::Term> only_predicates;
  rdf::Terms subjects;
};

/// How often the store has each text, as "subject predicate graph object", for these subjects. A
/// row for each subject costs a third of a row for each quad, but does not show a literal's type.
std::unordered_map<std::string, int> count_texts(SparqlClient& client, const rdf::Quads& quads) {
  static const std::string kSeparator = random_hex(8);  // So that no literal holds it.
  const AlikeQuery query(client, quads);
  const Rows rows = select_whole(client, {"s", "text"}, query.subjects, [&](auto terms) {
    return fmt::format(
        R"({{ SELECT ?s (GROUP_CONCAT(CONCAT(STR(?p), " ", STR(?g), " ", STR(?o)); SEPARATOR="{}") AS ?text) WHERE {{ {} }} GROUP BY ?s }})",
        kSeparator, query(terms));
  });
  std::unordered_map<std::string, int> counts;
  for (size_t index = 0; index < rows.size(); ++index) {
    for (std::string_view rest = rows[index][1].value(); !rest.empty();) {
      const std::string_view text = rest.substr(0, rest.find(kSeparator));
      ++counts[fmt::format("{} {}", rows[index][0].value(), text)];
      rest.remove_prefix(std::min(text.size() + kSeparator.size(), rest.size()));
    }
  }
  return counts;
}

std::string text_to_count(const rdf::Quad& quad) {
  return fmt::format("{} {} {} {}", quad.subject.value(), quad.predicate.value(),
                     quad.graph.value(), quad.object.value());
}

}  // namespace

rdf::QuadSet read_alike(SparqlClient& client, const rdf::Quads& quads) {
  if (quads.empty()) return {};
  const AlikeQuery query(client, quads);
  return read_quads(client, query.in, query.subjects, std::cref(query));
}

rdf::Quads SparqlStore::about(const rdf::Terms& subjects) {
  if (subjects.empty()) return {};
  const AnyGraph in(*client_);
  const rdf::QuadSet quads = read_quads(
      *client_, in, subjects, [&](auto terms) { return restricted("?s", terms, any_quad(in)); });
  return {quads.begin(), quads.end()};
}

rdf::QuadSet SparqlStore::present_after_adding(const rdf::Quads& added, rdf::Quads stored) {
  constexpr size_t kFewestToCount = 200;
  constexpr size_t kLongestToCount = 500;  // Virtuoso fails on joining very long texts.
  if (!client_->is_behind_proxy() || stored.size() < kFewestToCount)
    return QuadStore::present_after_adding(added, std::move(stored));
  rdf::QuadSet all(stored.begin(), stored.end());
  all.insert(added.begin(), added.end());
  rdf::TermSet with_long_texts;
  for (const rdf::Quad& quad : all) {
    if (quad.object.value().size() > kLongestToCount) with_long_texts.insert(quad.subject);
  }
  rdf::Quads counted;
  std::ranges::copy_if(all, std::back_inserter(counted), [&](const rdf::Quad& quad) {
    return !with_long_texts.contains(quad.subject);
  });
  // Each quad takes one of its text; if any is short of it, none with that text counts as seen.
  auto spare = count_texts(*client_, counted);
  for (const rdf::Quad& quad : all) --spare[text_to_count(quad)];
  rdf::QuadSet unsure;
  for (const rdf::Quad& quad : all) {
    if (spare[text_to_count(quad)] < 0) unsure.insert(quad);
  }
  for (const rdf::Quad& quad : added) {
    if (!quad.object.annotation().empty() || rdf::is_fragile(quad.object)) unsure.insert(quad);
  }
  std::erase_if(all, [&](const rdf::Quad& quad) { return unsure.contains(quad); });
  all.merge(present({unsure.begin(), unsure.end()}));
  return all;
}

rdf::Quads SparqlStore::mentioning(const rdf::Terms& resources) {
  if (resources.empty()) return {};
  const AnyGraph in(*client_);
  const rdf::QuadSet quads = read_quads(*client_, in, resources, [&](auto terms) {
    return restricted("?s", terms, any_quad(in)) + " UNION " +
           restricted("?o", terms, any_quad(in));
  });
  return {quads.begin(), quads.end()};
}

rdf::QuadSet SparqlStore::present(const rdf::Quads& quads) {
  const rdf::QuadSet stored = read_alike(*client_, quads);
  // Virtuoso 7.2.5 holds a date with and without "Z" as one value, and may give back either.
  const auto holds_as_other_date = [&](rdf::Quad quad) {
    if (quad.object.annotation() != rdf::kXsdDate) return false;
    std::string text(quad.object.value());
    text = text.ends_with('Z') ? text.substr(0, text.size() - 1) : text + 'Z';
    quad.object = rdf::Term::make(rdf::Term::Kind::Typed, text, rdf::kXsdDate);
    return stored.contains(quad);
  };
  rdf::QuadSet found;
  for (const rdf::Quad& quad : quads) {
    if (stored.contains(quad) || holds_as_other_date(quad)) found.insert(quad);
  }
  return found;
}

}  // namespace reconciler::store
