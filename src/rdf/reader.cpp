#include "reconciler/rdf/reader.hpp"

#include <deque>
#include <future>

#include "parser.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/parallel.hpp"

namespace reconciler::rdf {
namespace {

// A serd reader grows with every quad, so each gets only this much.
constexpr size_t kPartSize = 1 << 20;

std::vector<std::string_view> split_at_lines(std::string_view bytes) {
  std::vector<std::string_view> parts;
  while (!bytes.empty()) {
    const size_t line_end = std::min(bytes.find('\n', kPartSize), bytes.size() - 1);
    parts.push_back(bytes.substr(0, line_end + 1));
    bytes.remove_prefix(line_end + 1);
  }
  return parts;
}

std::vector<Quads> parse_part(const Document& document, std::string_view part) {
  std::vector<Quads> portions;
  Parser(document, part, [&](Quads& quads) { portions.push_back(std::move(quads)); }).run();
  if (document.file) document.file->release(part);
  return portions;
}

/// Parses a few parts ahead on other threads while the sink takes the present one.
void read_lines(const Document& document, const QuadSink& sink) {
  const auto parts = split_at_lines(document.bytes);
  std::deque<std::future<std::vector<Quads>>> ahead;
  for (size_t next = 0; next < parts.size() || !ahead.empty(); ahead.pop_front()) {
    for (; next < parts.size() && ahead.size() <= core_count(); ++next) {
      ahead.push_back(std::async(std::launch::async, parse_part, std::cref(document), parts[next]));
    }
    for (const Quads& quads : ahead.front().get()) sink(quads);
  }
}

}  // namespace

Prefixes read(const Document& document, const QuadSink& sink) {
  if (!is_line_based(document.syntax)) return Parser(document, document.bytes, sink).run();
  read_lines(document, sink);
  return {};
}

Quads read_all(const Document& document) {
  Quads all;
  read(document, [&](const Quads& quads) { all.insert(all.end(), quads.begin(), quads.end()); });
  return all;
}

Document document_of(const InputFile& file, std::optional<Syntax> syntax) {
  if (!syntax) syntax = syntax_of(file.name());
  if (!syntax) {
    throw Error(Fault::WrongCall, "Cannot tell the syntax of {}: name it .nq, .nt, .trig or .ttl",
                file.name());
  }
  const std::string path = std::filesystem::absolute(file.name());
  SerdNode iri = serd_node_new_file_uri(reinterpret_cast<const uint8_t*>(path.c_str()), nullptr,
                                        nullptr, true);
  Document document{file.bytes(), *syntax, file.name(), reinterpret_cast<const char*>(iri.buf)};
  document.file = &file;
  serd_node_free(&iri);
  return document;
}

}  // namespace reconciler::rdf
