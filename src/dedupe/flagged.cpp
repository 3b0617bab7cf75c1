// Writes the table with the columns that mark its duplicates.

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "plan.hpp"
#include "reconciler/base/in_order.hpp"
#include "reconciler/dedupe/output.hpp"
#include "unique.hpp"

namespace reconciler::dedupe {
namespace {

constexpr size_t kMostListed = 100;
/// Long ids, repeated in every duplicate's list, could make a small input fill the disk.
constexpr size_t kMostListBytes = 16000;
constexpr RowNumber kNoRow = std::numeric_limits<RowNumber>::max();

/// The `duplicateOf` lists of one grouping. The lists of a group are all beginnings of its longest
/// one, so each row only links to the last row on its list.
class EarlierRows {
 public:
  EarlierRows() = default;
  EarlierRows(const Findings& findings, const Grouping& grouping)
      : findings_(&findings), previous_(findings.rows.size(), kNoRow) {
    std::vector<Group> groups;
    std::vector<RowNumber> group_of(previous_.size(), kNoRow);
    for (RowNumber rank = 0; rank < previous_.size(); ++rank) {
      const RowNumber row = findings.ranked(rank);
      const RowNumber original = grouping.originals[row];
      if (original == row) continue;
      if (group_of[original] == kNoRow) {
        group_of[original] = groups.size();
        join(groups.emplace_back(), original);
      }
      join(groups[group_of[original]], row);
    }
  }

  /// Rows for which this is the same have the same list.
  RowNumber last_before(RowNumber row) const { return previous_[row]; }

  void append_list(std::string& out, RowNumber last) const {
    if (last == kNoRow) return;
    append_list(out, previous_[last]);
    if (previous_[last] != kNoRow) out += '|';
    if (findings_->has_ids) {
      out += findings_->rows.ids[last];
    } else {
      out += fmt::format_int(last + 1).c_str();
    }
  }

 private:
  struct Group {
    RowNumber last = kNoRow;
    uint16_t listed = 0;
    uint16_t bytes = 0;
  };

  void join(Group& group, RowNumber row) {
    previous_[row] = group.last;
    if (group.listed == kMostListed) return;
    if (findings_->has_ids) {
      const auto& ids = findings_->rows.ids;
      if (ids[row].empty() || group.bytes + ids[row].size() > kMostListBytes) return;
      for (RowNumber other = group.last; other != kNoRow; other = previous_[other]) {
        if (ids[other] == ids[row]) return;
      }
      group.bytes += ids[row].size();
    }
    group.last = row;
    ++group.listed;
  }

  const Findings* findings_ = nullptr;
  std::vector<RowNumber> previous_;
};

std::vector<table::NewColumn> flag_columns(bool with_groups) {
  std::vector<table::NewColumn> columns = {
      {kFlagColumns[0], true}, {kFlagColumns[1], true}, {kFlagColumns[2]}};
  if (with_groups) columns.push_back({kGroupColumn, true});
  return columns;
}

class FlagWriter {
 public:
  FlagWriter(const table::Reader& reader, const Findings& findings, bool with_groups)
      : reader_(reader),
        findings_(findings),
        appender_(reader, flag_columns(with_groups)),
        earlier_(findings.groupings.size()) {
    parallel_for(earlier_.size(),
                 [&](size_t i) { earlier_[i] = EarlierRows(findings, findings.groupings[i]); });
    if (with_groups) group_numbers_ = findings.group_numbers();
  }

  /// Every row, with all that stands between them.
  void write_all(const table::Sink& sink) const {
    std::string head;
    appender_.head(head);
    sink(head);
    const std::vector<RowNumber> starts = piece_starts();
    in_order<std::string>(
        starts.size() - 1,
        [&](size_t index, std::string& out) { format(starts[index], starts[index + 1], out); },
        [&](size_t, const std::string& out) { sink(out); });
    sink({end_before(findings_.rows.size()), reader_.bytes().end()});
  }

  /// Only the members of groups, one group after the other.
  void write_groups(const table::Sink& sink) const {
    constexpr size_t kPieceBytes = size_t{1} << 18;
    const table::Layout& layout = reader_.layout();
    const bool is_array = layout.format == table::Format::JsonArray;
    const std::string_view rest(end_before(std::min<size_t>(findings_.rows.size(), 1)),
                                reader_.bytes().end());
    const std::string line_end = rest.starts_with("\r\n") ? "\r\n" : std::string(1, layout.newline);
    std::string out, separator = layout.header.empty() ? "" : line_end;
    appender_.head(out);
    List list;
    for (const std::vector<RowNumber>& group : findings_.groups()) {
      for (const RowNumber row : group) {
        append_row(out += std::exchange(separator, is_array ? ",\n" : line_end), row, list);
        if (out.size() >= kPieceBytes) sink(std::exchange(out, {}));
      }
    }
    sink(out);
    sink(is_array ? std::string_view(end_before(findings_.rows.size()), reader_.bytes().end())
                  : separator);
  }

 private:
  /// The `duplicateOf` that was written last, which the next row often has too.
  struct List {
    std::pair<const Grouping*, RowNumber> ending{};
    std::string text;
  };

  /// Blocks, cut further so that short rows with long lists do not make one piece huge.
  std::vector<RowNumber> piece_starts() const {
    constexpr RowNumber kPieceRows = 8192;
    std::vector<RowNumber> starts{0};
    for (const RowNumber end : findings_.rows.block_starts) {
      while (starts.back() < end) starts.push_back(std::min(end, starts.back() + kPieceRows));
    }
    return starts;
  }

  const char* end_before(RowNumber row) const {
    return row == 0 ? reader_.layout().body.begin() : findings_.rows.text(row - 1).end();
  }

  void format(RowNumber first, RowNumber end, std::string& out) const {
    out.clear();
    List list;
    for (RowNumber row = first; row < end; ++row) {
      append_row(out += std::string_view(end_before(row), findings_.rows.text(row).begin()), row,
                 list);
    }
    reader_.release({end_before(first), end_before(end)});
  }

  void append_row(std::string& out, RowNumber row, List& list) const {
    std::array<std::string_view, 4> values{"0"};
    if (const Grouping* grouping = findings_.grouping_of(row)) {
      const EarlierRows& earlier = earlier_[grouping - findings_.groupings.data()];
      if (const std::pair wanted(grouping, earlier.last_before(row)); wanted != list.ending) {
        list.text.clear();
        earlier.append_list(list.text, wanted.second);
        list.ending = wanted;
      }
      values = {"1", std::string_view("0123").substr(static_cast<size_t>(grouping->kind), 1),
                list.text};
    }
    const bool with_group = !group_numbers_.empty();
    const std::string group =
        with_group && group_numbers_[row] != 0 ? std::to_string(group_numbers_[row]) : "";
    values.back() = group;
    appender_.row(out, findings_.rows.text(row), findings_.rows.places[row].width,
                  std::span(values).first(kFlagColumns.size() + (with_group ? 1 : 0)));
  }

  const table::Reader& reader_;
  const Findings& findings_;
  table::Appender appender_;
  std::vector<EarlierRows> earlier_;
  std::vector<uint32_t> group_numbers_;  ///< Empty if they are not written.
};

}  // namespace

void write_table(const table::Reader& reader, const Findings& findings, Action action,
                 const table::Sink& sink) {
  if (action == Action::Remove) return write_unique(reader, findings, sink);
  const FlagWriter writer(reader, findings, /*with_groups=*/action != Action::Flag);
  if (action == Action::Extract) return writer.write_groups(sink);
  writer.write_all(sink);
}

}  // namespace reconciler::dedupe
