#include "reconciler/rdf/reader.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "parser.hpp"
#include "plain_lines.hpp"
#include "reconciler/base/error.hpp"
#include "reconciler/base/in_order.hpp"

namespace reconciler::rdf {
namespace {

// A serd reader grows with every quad, so each gets only this much.
constexpr size_t kPartSize = 1 << 21;

/// Takes whole lines: this many bytes, and the rest of the last line.
std::string_view take_lines(std::string_view& rest, size_t bytes) {
  const size_t line_end = std::min(rest.find('\n', bytes), rest.size() - 1);
  return std::exchange(rest, rest.substr(line_end + 1)).substr(0, line_end + 1);
}

void release_up_to(const Document& document, std::string_view part) {
  if (!document.file) return;
  // Earlier parts once more, since the kernel maps a page's neighbours along with it.
  const size_t earlier = std::min<size_t>(part.data() - document.bytes.data(), 8 * kPartSize);
  document.file->release({part.begin() - earlier, part.end()});
}

/// Reuses the room of `quads`.
Quads parse_part(const Document& document, std::string_view part, Quads quads) {
  constexpr size_t kLeastForSerd = 1 << 13;  // Worth setting a reader up for.
  quads.clear();
  const auto append = [&](Quads& more) {
    std::move(more.begin(), more.end(), std::back_inserter(quads));
  };
  PlainLines plain;
  for (std::string_view rest = part; !rest.empty();) {
    const char* start = rest.data();
    std::optional<Quad> quad = plain.read(take_lines(rest, 0));
    if (!quad) {
      // serd gets all up to a plain line, so that no statement is cut in two.
      take_lines(rest, kLeastForSerd);
      const char* end = rest.data();
      while (!rest.empty() && !(quad = plain.read(take_lines(rest, 0)))) end = rest.data();
      Parser(document, {start, end}, append).run();
    }
    if (quad) quads.push_back(std::move(*quad));
  }
  release_up_to(document, part);
  return quads;
}

/// Parses a few parts ahead on other threads while the sink takes the present one.
void read_lines(const Document& document, const QuadSink& sink) {
  constexpr size_t kMostThreads = 4;  // The sink keeps up with no more.
  Quads spent;                        // Another thread frees them, since all wait for this one.
  const auto take = [&](Quads quads) {
    sink(quads);
    spent = std::move(quads);
  };
  Pipeline<Quads> parsing(take, std::min(core_count(), kMostThreads) + 1);
  for (std::string_view rest = document.bytes; !rest.empty();) {
    parsing.add([&, part = take_lines(rest, kPartSize), room = std::exchange(spent, {})]() mutable {
      return parse_part(document, part, std::move(room));
    });
  }
  parsing.finish();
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

uint64_t hash_of(const Document& document) {
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  for (size_t done = 0; done < document.bytes.size(); done += kPartSize) {
    const std::string_view part = document.bytes.substr(done, kPartSize);
    XXH3_64bits_update(&state, part.data(), part.size());
    release_up_to(document, part);
  }
  return XXH3_64bits_digest(&state);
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
