#include "reconciler/golden/accounts.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace reconciler::golden {
namespace {

using Lines = std::vector<std::vector<std::string>>;

constexpr size_t kShownRecords = 3;
constexpr size_t kShownCharacters = 90;
/// A level that fewer matches have says little about the file.
constexpr double kNotableShare = 0.005;

/// Cells are users' text, which must not steer a terminal.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return text;
}

/// `alignments` has '<' or '>' for each column.
std::string aligned(const Lines& lines, std::string_view alignments) {
  const auto width_of = [](const std::string& cell) -> size_t {
    return std::ranges::count_if(cell, [](char c) { return (c & 0xC0) != 0x80; });
  };
  std::vector<size_t> widths(alignments.size());
  for (const auto& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], width_of(line[i]));
  }
  std::string text;
  for (const auto& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) {
      const std::string cell = printable(line[i]), room(widths[i] - width_of(cell), ' ');
      text += (alignments[i] == '>' ? room + cell : cell + room) + "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string bits_text(double bits) { return fmt::format("{:+.1f}", bits); }

std::string totals_text(const match::Report& report, const match::Matching& matching,
                        const match::Settings& settings) {
  const match::Clustering& clustering = matching.clustering;
  Lines lines = {{"Records", std::to_string(clustering.cluster.size())},
                 {"Entities", std::to_string(clustering.cluster_count)}};
  if (!matching.model.is_distance_rule()) {
    lines.push_back({"Joined from a probability of", fmt::format("{:g}", settings.threshold)});
    lines.push_back({"Expected wrong joins", fmt::format("{:.1f}", report.expected_wrong_joins)});
    lines.push_back({"Doubtful pairs", std::to_string(clustering.doubtful.size())});
  }
  std::string text = aligned(lines, "<>");
  for (const match::Rule& rule : settings.never_differ) {
    text += fmt::format("Never joined with another {}{}\n", rule.year_only ? "year in " : "",
                        printable(rule.column));
  }
  for (const std::string& warning : report.warnings) text += "\nWarning: " + warning + '\n';
  return text;
}

std::string roles_text(const match::Model& model) {
  Lines lines = {{"Column", "Role"}};
  for (const auto& [column, role] : model.roles())
    lines.push_back({column, std::string(name_of(role))});
  return '\n' + aligned(lines, "<<");
}

std::string weights_text(const std::vector<match::FieldReport>& fields) {
  if (fields.empty()) return "";
  Lines lines = {{"Field", "Agreement", "Bits", "Of matches"}};
  for (const match::FieldReport& field : fields) {
    std::string name = field.name;
    for (const match::LevelWeight& level : field.levels) {
      if (level.among_matches < kNotableShare && level.agreement != "different") continue;
      lines.push_back({std::exchange(name, ""), level.agreement, bits_text(level.bits),
                       fmt::format("{:.1f}%", 100 * level.among_matches)});
    }
  }
  return "\nEach bit doubles the odds of a match, and a negative one halves them.\n" +
         aligned(lines, "<<>>");
}

std::string cells_text(const match::Records& records, uint32_t row, const std::string& id) {
  std::vector<std::string_view> cells;
  for (const uint32_t column : records.columns_of(row)) {
    const std::string_view cell = table::trimmed(records.cell(row, column));
    if (!cell.empty() && cell != id) cells.push_back(cell);
  }
  return fmt::format("{:.{}}", fmt::to_string(fmt::join(cells, ", ")), kShownCharacters);
}

std::string clusters_text(std::string_view title, const std::vector<match::ClusterReport>& clusters,
                          const match::Clustering& clustering, const Names& names) {
  if (clusters.empty()) return "";
  Lines lines = {{"Cluster", "Records", "Confidence", "Such as"}};
  for (const match::ClusterReport& cluster : clusters) {
    std::vector<uint32_t> rows;
    for (uint32_t row = cluster.first_row; rows.size() < cluster.rows; ++row) {
      if (clustering.cluster[row] == cluster.cluster) rows.push_back(row);
    }
    std::ranges::stable_sort(rows, {}, [&](uint32_t row) { return clustering.confidence[row]; });
    rows.resize(std::min(rows.size(), kShownRecords));
    std::vector<std::string> line = {std::to_string(cluster.cluster + 1),
                                     std::to_string(cluster.rows),
                                     fmt::format("{:.3f}", cluster.confidence)};
    for (const uint32_t row : rows) {
      line.push_back(names.of(row) + ": " + cells_text(names.records(), row, names.id_of(row)));
      lines.push_back(std::exchange(line, {"", "", ""}));
    }
  }
  return fmt::format("\n{}\n{}", title, aligned(lines, ">>><"));
}

}  // namespace

std::string report_text(const match::Report& report, const match::Matching& matching,
                        const match::Settings& settings, const Names& names) {
  return totals_text(report, matching, settings) + roles_text(matching.model) +
         weights_text(report.fields) +
         clusters_text("The largest clusters", report.largest, matching.clustering, names) +
         clusters_text("The weakest clusters", report.weakest, matching.clustering, names);
}

std::string judgement_text(const match::Judgement& judgement, const match::Model& model,
                           const match::Settings& settings, const Names& names) {
  const match::Explanation& pair = judgement.pair;
  const bool is_distance = model.is_distance_rule();
  const auto number = [&](double value) {
    return is_distance ? fmt::format("{:.3f}", value) : bits_text(value);
  };
  Lines lines = {{"Field", "First", "Second", "Agreement", is_distance ? "Distance" : "Bits"}};
  for (const auto& field : pair.fields) {
    lines.push_back(
        {field.field, field.first, field.second, field.agreement, number(field.weight)});
  }
  if (!is_distance) {
    lines.push_back({"Prior odds", "", "", "", number(pair.prior)});
    lines.push_back({"May be relatives", "", "", "", number(pair.relatives)});
  }
  lines.push_back({"Total", "", "", "", number(pair.score)});
  std::string text = fmt::format("{}\nOn their own, they match with probability {:.3f}. {}\n",
                                 aligned(lines, "<<<<>"), pair.probability, judgement.verdict);
  if (judgement.path.size() < 2 || pair.probability >= settings.threshold) return text;
  lines = {{"First", "Second", "Probability"}};
  for (const auto& [first, second, probability] : judgement.path) {
    lines.push_back({names.of(first), names.of(second), fmt::format("{:.3f}", probability)});
  }
  return text + '\n' + aligned(lines, "<<>");
}

}  // namespace reconciler::golden
