#include "list_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "reconciler/base/error.hpp"
#include "reconciler/rdf/quad.hpp"
#include "reconciler/rdf/vocabulary.hpp"
#include "reconciler/table/layout.hpp"
#include "reconciler/text/fold.hpp"

namespace reconciler::service {
namespace {

constexpr size_t kMostListColumns = 1 << 14;  // As many as a workbook has.

std::string_view without_enclosure(std::string_view cell, char opening, char closing) {
  cell = table::trimmed(cell);
  const bool is_enclosed = cell.size() > 1 && cell.front() == opening && cell.back() == closing;
  return is_enclosed ? table::trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

/// Up to a comment, and not between quotes or `<>`.
Cells cells_between(std::string_view separators, std::string_view line) {
  Cells cells;
  size_t start = 0;
  size_t at = 0;
  const auto end_cell = [&] {
    if (cells.size() == kMostListColumns)
      throw Error(Fault::BadInput, "A list can have {} columns", kMostListColumns);
    const std::string_view cell = line.substr(start, at - start);
    cells.push_back(without_enclosure(without_enclosure(cell, '"', '"'), '<', '>'));
    start = at + 1;
  };
  for (char closing = 0; at < line.size(); ++at) {
    const char byte = line[at];
    const bool starts_word = at == start || line[at - 1] == ' ';
    if (closing != 0) {
      if (byte == closing) closing = 0;
    } else if (separators.find(byte) != separators.npos) {
      end_cell();
    } else if (starts_word && byte == '#') {
      break;
    } else if (starts_word && (byte == '"' || byte == '<')) {
      closing = byte == '<' ? '>' : byte;
    }
  }
  end_cell();
  return cells;
}

Cells cells_in(std::string_view line) {
  Cells cells = cells_between(",;|\t", line);
  if (cells.size() > 1) return cells;
  cells = cells_between(" ", without_enclosure(line, '(', ')'));  // As in SPARQL's VALUES.
  std::erase(cells, "");
  return cells;
}

/// Passes over lines that are empty or only drawn, as `|---|---|` is.
void each_line_of_cells(std::string_view rest,
                        const std::function<void(size_t, const Cells&)>& visit) {
  const auto is_drawn = [](auto cell) { return cell.find_first_not_of("-=:`") == cell.npos; };
  for (size_t line = 1; !rest.empty(); ++line) {
    const size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
    const Cells cells = cells_in(rest.substr(0, end));
    if (!std::ranges::all_of(cells, is_drawn)) visit(line, cells);
    rest.remove_prefix(std::min(end + (rest.substr(end).starts_with("\r\n") ? 2 : 1), rest.size()));
  }
}

bool has_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  const std::string folded = text::fold_letters(cell);
  return std::ranges::any_of(words, [&](auto word) { return folded.find(word) != folded.npos; });
}
bool means_master(std::string_view cell) {
  return has_one_of(cell, {"master", "keep", "kept", "surviv", "canonical", "winner", "behoud"});
}
/// The new one of two may as well be the duplicate.
bool may_mean_master(std::string_view cell) {
  return has_one_of(cell, {"new", "nieuw", "target", "correct", "into", "original", "good", "goed",
                           "juist", "primary", "successor", "sameas"});
}
bool may_mean_retired(std::string_view cell) {
  return has_one_of(cell, {"old", "oud", "dup", "dubbel", "retire", "from", "remove", "delete",
                           "verwijder", "wrong", "source", "loser", "bad", "fout", "drop"});
}

struct ListLayout {
  size_t header_line = 0;  ///< What is above it is a title.
  Cells header;
  std::set<size_t> columns;  ///< Those with an IRI in some line.

  explicit ListLayout(std::string_view text) {
    each_line_of_cells(text, [&](size_t line, const Cells& cells) {
      for (size_t column = 0; column < cells.size(); ++column) {
        if (names_resource(cells[column])) columns.insert(column);
      }
      const bool names_roles = std::ranges::any_of(cells, [](auto cell) {
        return means_master(cell) || may_mean_master(cell) || may_mean_retired(cell);
      });
      if (!columns.empty() || (header_line != 0 && !names_roles)) return;
      header_line = line;
      header = cells;
    });
  }

  /// Nothing if the header leaves it in doubt, since a guess would retire the wrong ones.
  std::optional<size_t> master_column() const {
    if (columns.empty()) return 0;
    const size_t first = *columns.begin();
    std::vector<size_t> named;
    bool is_doubtful = false;
    for (const size_t column : columns) {
      if (column >= header.size()) break;
      if (means_master(header[column])) named.push_back(column);
      is_doubtful |= (column == first ? may_mean_retired : may_mean_master)(header[column]);
    }
    if (named.size() == 1) return named.front();
    return is_doubtful || !named.empty() ? std::nullopt : std::optional(first);
  }

  bool is_remark(size_t column) const {
    return column < header.size() && !columns.empty() && !columns.contains(column);
  }
};

}  // namespace

bool names_resource(std::string_view text) {
  return !text.ends_with(':') && (rdf::is_absolute_iri(text) || text.starts_with("_:"));
}

void read_list_lines(std::string_view text, const std::function<void(size_t, const Cells&)>& take,
                     const std::function<void(size_t, std::string_view)>& refuse) {
  const ListLayout layout(text);
  const std::optional<size_t> master = layout.master_column();
  if (!master) return refuse(layout.header_line, "name the one column that is kept 'master'");
  each_line_of_cells(text, [&](size_t line, const Cells& cells) {
    if (line <= layout.header_line) return;
    if (*master >= cells.size() || cells[*master].empty()) return refuse(line, "it has no master");
    Cells members = {cells[*master]};
    for (size_t column = 0; column < cells.size(); ++column) {
      if (column != *master && !cells[column].empty() && !layout.is_remark(column))
        members.push_back(cells[column]);
    }
    const auto wrong = std::ranges::find_if_not(members, names_resource);
    if (wrong == members.end()) return take(line, members);
    refuse(line, fmt::format("{} is no whole IRI; put one that has a comma between < and >",
                             rdf::text_of(rdf::Term::literal(*wrong))));
  });
}

}  // namespace reconciler::service
