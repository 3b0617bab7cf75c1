#pragma once

#include <map>

#include "reconciler/match/settings.hpp"
#include "text_index.hpp"

namespace reconciler::service::search {

/// Words and numbers, of which a hit must hold each: as it is spelt, as a nickname or a word's
/// beginning, or with a typo.
class TextQuery {
 public:
  /// Folded values by field, which a hit must hold exactly.
  using Filters = std::multimap<std::string, std::string>;

  /// If there are `owners`, a hit is a record's owner, and may meet each condition by another of
  /// its records; 0 is nobody. Throws `WrongCall` for too many conditions.
  TextQuery(const TextIndex& index, std::string text, const Filters& filters,
            const std::vector<match::NameGroup>& nicknames, std::span<const uint32_t> owners = {});

  bool empty() const { return conditions_.empty(); }
  /// Gives the candidates after that place, the best first, for as long as `visit` returns true.
  void each(int64_t after, const std::function<bool(uint32_t hit, int64_t place)>& visit) const;
  /// Whether a candidate with these cells really holds the words and numbers.
  bool is_met_by(const std::vector<std::string>& cells) const;

 private:
  /// One bit for each hit: a short beginning has too many to sort them.
  using Hits = std::vector<uint64_t>;
  enum class Kind { Filter, Word, Number };

  struct Condition {
    Kind kind;
    std::string text;
    std::string field;
    std::vector<std::string> nicknames;
    bool may_be_beginning = false;
    Hits exact;
    Hits akin;  ///< Those, and the ones with a nickname or a word that begins so.
    Hits near;  ///< Those, and the ones with a typo.

    void find(const TextIndex& index, std::span<const uint32_t> owners);
    bool is_met_by(std::string_view word) const;
  };

  void add_words(std::string text, const TextIndex& index);

  std::vector<Condition> conditions_;
};

}  // namespace reconciler::service::search
