#include "whole.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "portions.hpp"
#include "reconciler/base/error.hpp"

namespace reconciler::store {
namespace {

constexpr size_t kFewestTermsToShare = 40;
constexpr size_t kPageRows = 100'000;
constexpr int kPagingAttempts = 5;

void append_rows(Rows& all, Rows&& more) {
  std::move(more.cells.begin(), more.cells.end(), std::back_inserter(all.cells));
}

class MarkedQuery {
 public:
  MarkedQuery(SparqlClient& client, Variables variables, const std::string& pattern)
      : client_(client), variables_(std::move(variables)) {
    names_ = fmt::format("?{}", fmt::join(variables_, " ?"));
    select_ = fmt::format("SELECT {} ?end WHERE {{ {} UNION {{ BIND(\"end\" AS ?end) }} }}", names_,
                          pattern);
    for (const std::string& name : variables_) {
      // Virtuoso cannot sort on a text of more than 1,900 bytes.
      order_ += name == "o" || name == "text" || name == "slot"
                    ? fmt::format(" MD5(STR(?{}))", name)
                    : " ?" + name;
    }
    variables_.emplace_back("end");
  }

  /// `size` is the number of terms that the pattern lists.
  std::optional<Rows> at_once(size_t size = 0) const {
    const bool sorted = client_.reorders_unions;
    Rows rows = client_.select(sorted ? select_ + " ORDER BY ?end" : select_, variables_, size);
    if (has_end(rows)) return without_end(std::move(rows));
    for (size_t row = 0; row < rows.size() && !sorted; ++row) {
      if (!rows[row].back()) continue;
      client_.reorders_unions = true;
      return at_once(size);
    }
    return std::nullopt;
  }

  Rows in_pages() const {
    for (int attempt = 0; attempt < kPagingAttempts; ++attempt) {
      if (auto rows = try_pages()) return without_end(std::move(*rows));
    }
    throw Error(Fault::Store,
                "The store cuts results short, and its pages of them do not fit together");
  }

 private:
  static bool has_end(const Rows& rows) { return !rows.cells.empty() && rows.cells.back(); }

  static Rows without_end(Rows marked) {
    Rows rows{marked.width - 1};
    rows.cells.reserve(marked.cells.size());
    for (size_t cell = 0; cell < marked.cells.size() - marked.width; ++cell) {
      if (cell % marked.width < rows.width) rows.cells.push_back(std::move(marked.cells[cell]));
    }
    return rows;
  }

  /// Pages overlap by a row, which shows whether an edit has shifted them.
  std::optional<Rows> try_pages() const {
    Rows all{variables_.size()};
    for (size_t overlap = 0; !has_end(all);) {
      // Virtuoso refuses a large OFFSET beside ORDER BY, but not around it.
      Rows page = client_.select(
          fmt::format("SELECT {0} ?end WHERE {{ {{ {1} ORDER BY ?end{4} }} }} LIMIT {2} OFFSET {3}",
                      names_, select_, kPageRows, all.size() - overlap, order_),
          variables_);
      if (page.size() <= overlap) return std::nullopt;
      if (overlap == 1 &&
          !std::equal(page[0].begin(), page[0].end(), all[all.size() - 1].begin())) {
        return std::nullopt;
      }
      all.cells.resize(all.cells.size() - overlap * all.width);
      overlap = page.size() > 1 ? 1 : 0;
      append_rows(all, std::move(page));
    }
    return all;
  }

  SparqlClient& client_;
  Variables variables_;
  std::string names_;
  std::string select_;
  std::string order_;
};

Rows select_portion(SparqlClient& client, const Variables& variables,
                    std::span<const rdf::Term> terms, const PatternFor& pattern_for) {
  const MarkedQuery query(client, variables, pattern_for(terms));
  const RequestPace& pace = client.pace(SparqlClient::Verb::Query);
  try {
    if (auto rows = query.at_once(terms.size())) return std::move(*rows);
  } catch (const Error&) {
    if (terms.size() <= pace.limit()) throw;
  }
  if (terms.size() == 1) return query.in_pages();
  const size_t half = terms.size() / 2;
  Rows rows = select_portion(client, variables, terms.first(half), pattern_for);
  append_rows(rows, select_portion(client, variables, terms.subspan(half), pattern_for));
  return rows;
}

}  // namespace

std::optional<Rows> select_at_once(SparqlClient& client, const Variables& variables,
                                   const std::string& pattern) {
  return MarkedQuery(client, variables, pattern).at_once();
}

Rows select_whole(SparqlClient& client, const Variables& variables, const std::string& pattern) {
  const MarkedQuery query(client, variables, pattern);
  auto rows = query.at_once();
  return rows ? std::move(*rows) : query.in_pages();
}

Rows select_whole(SparqlClient& client, const Variables& variables, const rdf::Terms& terms,
                  const PatternFor& pattern_for) {
  std::mutex mutex;
  std::map<size_t, Rows> portions;
  in_portions(
      client.pace(SparqlClient::Verb::Query), std::vector<size_t>(terms.size(), 1),
      {client.options().connections, kFewestTermsToShare}, [&](const Portion& some) {
        Rows rows = select_portion(client, variables, {&terms[some.begin], some.size}, pattern_for);
        const std::lock_guard lock(mutex);
        portions[some.begin] = std::move(rows);
      });
  Rows rows{variables.size()};
  for (auto& [begin, portion] : portions) append_rows(rows, std::move(portion));
  return rows;
}

}  // namespace reconciler::store
