// Writes the report as it goes: a tree of a million pairs would cost more than finding them.

#include <fmt/compile.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "reconciler/base/in_order.hpp"
#include "reconciler/dedupe/output.hpp"
#include "signature.hpp"

namespace reconciler::dedupe {
namespace {

constexpr size_t kBlocksInReportPiece = 8;
constexpr size_t kPreviewRows = 1000;
constexpr size_t kPreviewBytes = size_t{8} << 20;

using RowSpan = std::span<const RowNumber>;
/// Appends an item and a comma for each row.
using AppendItems = void (*)(std::string& out, const Findings& findings, RowSpan rows);

void append_pairs(std::string& out, const Findings& findings, RowSpan rows) {
  std::array<char, sizeof "[4294967295,4294967295],"> pair{};
  for (const RowNumber row : rows) {
    const RowNumber original = findings.grouping_of(row)->originals[row];
    out.append(pair.data(),
               fmt::format_to(pair.data(), FMT_COMPILE("[{},{}],"), original + 1, row + 1));
  }
}

// The ids lie far apart in memory. Gathering them in a short loop lets their fetches overlap.
void append_ids(std::string& out, const Findings& findings, RowSpan rows) {
  constexpr size_t kAhead = 16;
  std::vector<std::string_view> ids(rows.size());
  std::ranges::transform(rows, ids.begin(), [&](RowNumber row) { return findings.rows.ids[row]; });
  for (size_t i = 0; i < ids.size(); ++i) {
    __builtin_prefetch(ids[std::min(i + kAhead, ids.size() - 1)].data());
    table::append_json_string(out, ids[i]);
    out += ',';
  }
}

class ReportWriter {
 public:
  ReportWriter(const table::Reader& reader, const Findings& findings, const table::Sink& sink)
      : reader_(reader), findings_(findings), sink_(sink) {}

  void write(const ReportOptions& options) {
    out_ += '{';
    for (const auto& [name, value] : options.first_members) {
      out_ += fmt::format("\"{}\":", name);
      table::append_json_string(out_, value);
      out_ += ',';
    }
    if (const std::string read = reader_.origin().description(); !read.empty()) {
      table::append_json_string(out_ += R"("read":)", read);
      out_ += ',';
    }
    out_ += fmt::format(R"("fields":{},"records":{},"warnings":)", reader_.layout().columns.size(),
                        findings_.rows.size());
    write_strings(findings_.warnings);
    write_duplicates(Kind::Strict, options.most_pairs);
    write_duplicates(Kind::Partial, options.most_pairs);
    if (findings_.is_fuzzy()) {
      write_duplicates(Kind::Fuzzy, options.most_pairs);
      write_doubts(options.most_pairs);
    }
    if (!options.matching.empty()) out_ += R"(,"matching":)" + options.matching;
    if (options.preview_groups > 0) write_preview(options.preview_after, options.preview_groups);
    out_ += "}\n";
    sink_(out_);
  }

 private:
  template <class Items, class WriteItem>
  void write_array(const Items& items, const WriteItem& write_item) {
    out_ += '[';
    bool first = true;
    for (const auto& item : items) {
      if (!std::exchange(first, false)) out_ += ',';
      write_item(item);
      if (out_.size() < size_t{1} << 18) continue;
      sink_(out_);
      out_.clear();
    }
    out_ += ']';
  }

  template <class Strings>
  void write_strings(const Strings& strings) {
    write_array(strings, [&](std::string_view text) { table::append_json_string(out_, text); });
  }

  void write_duplicates(Kind kind, size_t most_pairs) {
    std::vector<RowNumber> rows;
    for (RowNumber row = 0; row < findings_.rows.size(); ++row) {
      const Grouping* grouping = findings_.grouping_of(row);
      if (grouping != nullptr && grouping->kind == kind) rows.push_back(row);
    }
    out_ += fmt::format(R"(,"{}_duplicates":{{"count":{})", name_of(kind), rows.size());
    rows.resize(std::min(rows.size(), most_pairs));
    if (!rows.empty()) write_list("index_pairs", rows, append_pairs);
    if (!rows.empty() && findings_.has_ids) write_list("ids", rows, append_ids);
    out_ += '}';
  }

  std::span<const Doubt> first_doubts(size_t count) const {
    return std::span(findings_.doubts).first(std::min(count, findings_.doubts.size()));
  }

  void write_doubts(size_t most_pairs) {
    out_ += fmt::format(R"(,"doubtful":{{"count":{},"pairs":)", findings_.doubts.size());
    write_array(first_doubts(most_pairs), [&](const Doubt& doubt) {
      out_ += fmt::format(R"({{"records":[{},{}],"probability":{:.3f})", doubt.first + 1,
                          doubt.second + 1, doubt.probability);
      if (findings_.has_ids) {
        out_ += R"(,"ids":)";
        write_strings(
            std::array{findings_.rows.ids[doubt.first], findings_.rows.ids[doubt.second]});
      }
      out_ += '}';
    });
    out_ += '}';
  }

  /// An array with an item for each of the ascending `rows`, spelled on all cores.
  void write_list(std::string_view name, RowSpan rows, AppendItems append_items) {
    sink_(out_ += fmt::format(R"(,"{}":[)", name));
    const std::vector<RowNumber>& starts = findings_.rows.block_starts;
    const auto first_of = [&](size_t piece) {
      const size_t block = std::min(piece * kBlocksInReportPiece, starts.size() - 1);
      return std::ranges::lower_bound(rows, starts[block]);
    };
    const auto spell = [&](size_t piece, std::string& out) {
      out.clear();
      const RowSpan part(first_of(piece), first_of(piece + 1));
      append_items(out, findings_, part);
      if (!part.empty() && part.back() == rows.back()) out.pop_back();
    };
    in_order<std::string>(starts.size() / kBlocksInReportPiece + 1, spell,
                          [&](size_t, const std::string& out) { sink_(out); });
    out_ = "]";
  }

  /// Those of a fuzzy search come least sure first.
  std::vector<std::vector<RowNumber>> ordered_groups() const {
    std::vector<std::vector<RowNumber>> groups = findings_.groups();
    if (findings_.is_fuzzy()) {
      const auto confidence = [&](RowNumber row) { return findings_.confidence[row]; };
      std::ranges::stable_sort(groups, {}, [&](const std::vector<RowNumber>& group) {
        return confidence(std::ranges::min(group, {}, confidence));
      });
    }
    return groups;
  }

  /// Leaves off the sets of rows that come after too many bytes.
  void write_shown_rows(std::vector<std::vector<RowNumber>> sets) {
    size_t count = 0;
    for (size_t bytes = 0; count < sets.size() && bytes < kPreviewBytes; ++count) {
      std::vector<RowNumber>& rows = sets[count];
      size_t shown = 0;
      // A set has at least two rows, however long they are.
      for (;
           shown < std::min(rows.size(), kPreviewRows) && (shown < 2 || bytes < 2 * kPreviewBytes);
           ++shown)
        bytes += findings_.rows.text(rows[shown]).size();
      rows.resize(shown);
    }
    sets.resize(count);
    const auto cursor = reader_.cursor();
    write_array(sets, [&](const std::vector<RowNumber>& rows) {
      write_array(rows, [&](RowNumber row) { write_shown_row(*cursor, row); });
    });
  }

  void write_shown_row(table::Cursor& cursor, RowNumber row) {
    const Grouping* grouping = findings_.grouping_of(row);
    out_ += fmt::format(R"({{"record":{},"type":{},)", row + 1,
                        grouping != nullptr ? static_cast<int>(grouping->kind) : 0);
    if (findings_.is_fuzzy())
      out_ += fmt::format(R"("confidence":{:.3f},)", findings_.confidence[row]);
    const auto cells = read_row(cursor, findings_.rows, row).cells();
    std::vector<std::string_view> padded(cells.begin(), cells.end());
    padded.resize(reader_.layout().columns.size());
    out_ += R"("cells":)";
    write_strings(padded);
    out_ += '}';
  }

  void write_preview(size_t after, size_t count) {
    out_ += R"(,"columns":)";
    write_strings(reader_.layout().columns);
    auto groups = ordered_groups();
    out_ += fmt::format(R"(,"group_count":{},"group_sizes":)", groups.size());
    groups.erase(groups.begin(), groups.begin() + std::min(after, groups.size()));
    groups.resize(std::min(groups.size(), count));
    write_array(groups, [&](const auto& rows) { out_ += std::to_string(rows.size()); });
    out_ += R"(,"groups":)";
    write_shown_rows(std::move(groups));
    if (!findings_.is_fuzzy()) return;
    std::vector<std::vector<RowNumber>> pairs;
    for (const Doubt& doubt : first_doubts(count)) pairs.push_back({doubt.first, doubt.second});
    out_ += R"(,"doubtful_rows":)";
    write_shown_rows(std::move(pairs));
  }

  const table::Reader& reader_;
  const Findings& findings_;
  const table::Sink& sink_;
  std::string out_;
};

}  // namespace

void write_report(const table::Reader& reader, const Findings& findings,
                  const ReportOptions& options, const table::Sink& sink) {
  ReportWriter(reader, findings, sink).write(options);
}

std::string summary(const Findings& findings) {
  std::vector<std::string> counts;
  counts.reserve(findings.groupings.size());
  for (const Grouping& grouping : findings.groupings) {
    counts.push_back(fmt::format("{} {}", findings.count(grouping.kind), name_of(grouping.kind)));
  }
  std::string text =
      fmt::format("{} records: {} duplicates", findings.rows.size(), fmt::join(counts, " and "));
  if (const size_t doubts = findings.doubts.size()) {
    text += fmt::format(", and {} doubtful {} left apart", doubts, doubts == 1 ? "pair" : "pairs");
  }
  return text;
}

}  // namespace reconciler::dedupe
