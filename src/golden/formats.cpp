#include "reconciler/golden/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "reconciler/base/in_order.hpp"

namespace reconciler::golden {
namespace {

/// Renders items on all cores, and writes them in order.
template <class Render>
void write_rendered(size_t count, const table::Sink& sink, Render render) {
  constexpr size_t kItemsInPiece = 2048;
  const auto render_piece = [&](size_t index, std::string& piece) {
    piece.clear();
    const size_t begin = index * kItemsInPiece;
    for (size_t i = begin; i < std::min(count, begin + kItemsInPiece); ++i) render(piece, i);
  };
  in_order<std::string>(count / kItemsInPiece + 1, render_piece,
                        [&](size_t, const std::string& piece) { sink(piece); });
}

/// Calls `render(out, cluster, master)` for each cluster.
template <class Render>
void write_masters(const match::Records& records, const match::Clustering& clustering,
                   const MasterBuilder& masters, const table::Sink& sink, Render render) {
  constexpr size_t kFetchedTogether = 32;
  const auto members = clustering.members();
  write_rendered(members.size(), sink, [&](std::string& out, size_t cluster) {
    if (cluster % kFetchedTogether == 0) {
      std::vector<uint32_t> rows;
      for (size_t i = cluster; i < std::min(members.size(), cluster + kFetchedTogether); ++i)
        rows.insert(rows.end(), members[i].begin(), members[i].end());
      records.prefetch(rows);
    }
    render(out, cluster, masters.build(members[cluster]));
  });
}

void append_next_cell(std::string& out, std::string_view text) {
  table::append_cell(out += ',', text);
}

/// With three decimals. It is written for every row, and `fmt` is slow at floats.
std::string probability_text(float probability) {
  const long thousandths = std::lround(probability * 1000);
  return thousandths == 1000 ? "1.000" : fmt::format("0.{:03}", thousandths);
}

/// A name for a column of ours that the records do not have.
std::string unused_column(const match::Records& records, std::string name) {
  while (records.find(name)) name.insert(0, "_");
  return name;
}

/// Whether `cluster` and `confidence` hold just what an earlier run would have written.
bool has_earlier_clusters(const match::Records& records) {
  const auto cluster = records.find("cluster"), confidence = records.find("confidence");
  if (!cluster || !confidence) return false;
  const auto is_digits = [](std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
  };
  for (size_t row = 0; row < records.size(); ++row) {
    const auto number = records.cell(row, *cluster), share = records.cell(row, *confidence);
    if (number.empty() && share.empty()) continue;
    // JSON's numbers lose their last zeros.
    const bool has_our_length = share.size() == 5 || (share.size() < 5 && records.document(row));
    const bool is_ours =
        has_our_length && (share == "1.000" || share == "1" ||
                           (share.starts_with("0.") && is_digits(share.substr(2))));
    if (!is_ours || !is_digits(number)) return false;
  }
  return true;
}

/// The columns that we add. They replace those of an earlier run, and never the user's own.
struct ClusterColumns {
  explicit ClusterColumns(const match::Records& records) {
    if (has_earlier_clusters(records)) {
      replaced = {records.require(cluster), records.require(confidence)};
    } else {
      cluster = unused_column(records, cluster);
      confidence = unused_column(records, confidence);
    }
  }

  bool replace(size_t column) const { return std::ranges::count(replaced, column) > 0; }

  std::string cluster = "cluster", confidence = "confidence";
  std::vector<size_t> replaced;
};

constexpr std::string_view kPairHeader = "first,second,probability,together";

void append_pair(std::string& out, const Names& names, const match::Clustering& clustering,
                 const match::ScoredPair& pair) {
  table::append_cell(out, names.of(pair.first));
  append_next_cell(out, names.of(pair.second));
  out += fmt::format(",{},{}", probability_text(pair.probability),
                     clustering.cluster[pair.first] == clustering.cluster[pair.second]);
}

void append_origins(std::string& out, const Names& names, const Master& master) {
  out += ",\"origins\":{";
  for (const MasterField& field : master.fields) {
    if (field.values.empty()) continue;
    if (out.back() != '{') out += ',';
    table::append_json_string(out, names.records().columns()[field.column]);
    out += ":[";
    for (const MasterValue& value : field.values) {
      out += out.back() == '[' ? "{\"value\":" : ",{\"value\":";
      table::append_json_string(out, value.text);
      out += ",\"sources\":[";
      for (const uint32_t row : value.origins) {
        if (out.back() != '[') out += ',';
        table::append_json_string(out, names.of(row));
      }
      out += "]}";
    }
    out += ']';
  }
  out += '}';
}

}  // namespace

void write_clusters(const table::Table& table, const match::Records& records,
                    const match::Clustering& clustering, const table::Sink& sink) {
  const auto fill = [&](size_t row, std::span<std::string> values) {
    values[0] = std::to_string(clustering.cluster[row] + 1);
    values[1] = probability_text(clustering.confidence[row]);
  };
  const ClusterColumns added(records);
  table::write_with_columns(table, {{added.cluster, true}, {added.confidence, true}}, fill, sink);
}

void write_joined_clusters(const match::Records& records, const match::Clustering& clustering,
                           const table::Sink& sink) {
  const ClusterColumns added(records);
  std::string header = unused_column(records, "source");
  std::vector<size_t> columns;
  for (size_t column = 0; column < records.columns().size(); ++column) {
    if (added.replace(column)) continue;
    columns.push_back(column);
    append_next_cell(header, records.columns()[column]);
  }
  sink(fmt::format("{},{},{}\n", header, added.cluster, added.confidence));
  write_rendered(records.size(), sink, [&](std::string& out, size_t row) {
    table::append_cell(out, records.sources()[records.source(row)]);
    for (const size_t column : columns) append_next_cell(out, records.cell(row, column));
    out += fmt::format(",{},{}\n", clustering.cluster[row] + 1,
                       probability_text(clustering.confidence[row]));
  });
}

void write_golden(const Names& names, const match::Clustering& clustering,
                  const MasterBuilder& masters, const table::Sink& sink) {
  const match::Records& records = names.records();
  const ClusterColumns added(records);
  std::string header = added.cluster;
  std::vector<bool> written(records.columns().size());
  for (const MasterField& field : masters.build({}).fields) {
    written[field.column] = !added.replace(field.column);
    if (written[field.column]) append_next_cell(header, records.columns()[field.column]);
  }
  sink(header + "," + unused_column(records, "sources") + "\n");
  const auto render = [&](std::string& out, size_t cluster, const Master& master) {
    std::string cell;
    const auto list = [&](std::string_view item) { (cell += cell.empty() ? "" : "|") += item; };
    out += std::to_string(cluster + 1);
    for (const MasterField& field : master.fields) {
      for (const MasterValue& value : field.values) list(value.text);
      if (written[field.column]) append_next_cell(out, cell);
      cell.clear();
    }
    for (const uint32_t row : master.rows) list(names.of(row));
    append_next_cell(out, cell);
    out += '\n';
  };
  write_masters(records, clustering, masters, sink, render);
}

void write_documents(const Names& names, const match::Clustering& clustering,
                     const MasterBuilder& masters, bool trace, const table::Sink& sink) {
  const auto render = [&](std::string& out, size_t cluster, const Master& master) {
    out += fmt::format(R"({{"_id":"{}","master":{},"sources":[)", cluster + 1,
                       master_json(names.records(), master));
    for (const uint32_t row : master.rows) {
      if (out.back() != '[') out += ',';
      out += source_json(names.records(), row);
    }
    out += ']';
    if (trace) append_origins(out, names, master);
    out += "}\n";
  };
  write_masters(names.records(), clustering, masters, sink, render);
}

void write_doubtful(const Names& names, const match::Clustering& clustering,
                    const table::Sink& sink) {
  sink(std::string(kPairHeader) + '\n');
  write_rendered(clustering.doubtful.size(), sink, [&](std::string& out, size_t index) {
    append_pair(out, names, clustering, clustering.doubtful[index]);
    out += '\n';
  });
}

void write_pairs(const Names& names, const match::Clustering& clustering, const table::Sink& sink) {
  const match::Records& records = names.records();
  std::string header = std::string(kPairHeader) + ",same";
  for (const std::string& column : records.columns()) {
    append_next_cell(header, "first." + column);
    append_next_cell(header, "second." + column);
  }
  sink(header + '\n');
  std::vector<match::ScoredPair> pairs = clustering.doubtful;
  const auto links = pairs.insert(pairs.end(), clustering.links.begin(), clustering.links.end());
  std::ranges::stable_sort(links, pairs.end(), {}, &match::ScoredPair::probability);
  write_rendered(pairs.size(), sink, [&](std::string& out, size_t index) {
    append_pair(out, names, clustering, pairs[index]);
    out += ',';
    for (size_t column = 0; column < records.columns().size(); ++column) {
      append_next_cell(out, records.cell(pairs[index].first, column));
      append_next_cell(out, records.cell(pairs[index].second, column));
    }
    out += '\n';
  });
}

}  // namespace reconciler::golden
