#include "parser.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <memory>

#include "reconciler/base/error.hpp"
#include "relative_iri.hpp"

namespace reconciler::rdf {
namespace {

constexpr size_t kPageSize = 1 << 14;
constexpr size_t kPortionSize = 1 << 13;
// serd recurses once per level of nesting, without a limit of its own.
constexpr ptrdiff_t kStackBudget = 1 << 18;
// serd ends quietly at some junk, so a parse is whole only if it reaches this appended statement.
constexpr std::string_view kEndMark = "urn:x-reconciler:end";
constexpr std::string_view kEndStatement =
    "\n<urn:x-reconciler:end> <urn:x-reconciler:end> <urn:x-reconciler:end> .\n";
constexpr std::string_view kNoGraphs = "Turtle has no graphs in braces; that is TriG, or .trig";

std::string_view view(const SerdNode& node) {
  return {reinterpret_cast<const char*>(node.buf), node.n_bytes};
}
const uint8_t* bytes_of(const std::string& text) {
  return reinterpret_cast<const uint8_t*>(text.c_str());
}

SerdSyntax serd_syntax(Syntax syntax) {
  if (is_line_based(syntax)) return SERD_NQUADS;  // It reads N-Triples too.
  return has_graphs(syntax) ? SERD_TRIG : SERD_TURTLE;
}

/// Where the comment, IRI, string or escape that starts here ends; for any other byte, the next.
size_t end_of_token(std::string_view text, size_t start) {
  const char first = text[start];
  if (first == '#') return text.find_first_of("\r\n", start);
  if (first == '<') return text.find('>', start);
  if (first != '"' && first != '\'') return start + (first == '\\' ? 2 : 1);
  const std::string quote(text.substr(start, 3) == std::string(3, first) ? 3 : 1, first);
  size_t end = start + quote.size();
  while (end < text.size() && !text.substr(end).starts_with(quote))
    end += text[end] == '\\' ? 2 : 1;
  return end + quote.size();
}

/// The first blank node label that is `start` and then a digit.
size_t find_numbered(std::string_view text, std::string_view start) {
  if (text.find(start) == text.npos) return text.npos;
  for (size_t place = 0; place < text.size() - start.size(); place = end_of_token(text, place)) {
    const bool is_in_name = place > 0 && std::isalpha(static_cast<uint8_t>(text[place - 1])) != 0;
    if (!is_in_name && text.substr(place).starts_with(start) &&
        std::isdigit(static_cast<uint8_t>(text[place + start.size()])) != 0) {
      return place;
    }
  }
  return text.npos;
}

}  // namespace

Parser::Parser(const Document& document, std::string_view part, std::function<void(Quads&)> sink)
    : document_(document), part_(part), sink_(std::move(sink)) {}

Prefixes Parser::run() {
  if (!is_line_based(document_.syntax)) refuse_clashing_labels();
  if (parse(kPageSize)) {
    sink_(portion_);
    return prefixes_;
  }
  if (sink_failure_) std::rethrow_exception(sink_failure_);
  // Only a pass byte by byte knows where serd stood when it stopped.
  locating_ = true;
  parse(1);
  if (failure_) std::rethrow_exception(failure_);
  fail_here("this is not a statement");
}

void Parser::refuse_clashing_labels() {
  const size_t upper = find_numbered(part_, "_:B");
  if (upper == part_.npos || find_numbered(part_, "_:b") == part_.npos) return;
  locating_ = true;
  position_ = upper + 1;
  fail_here("blank node labels such as _:b1 and _:B1 cannot be mixed; rename one kind");
}

template <class Step>
SerdStatus Parser::callback(void* parser, Step step) noexcept {
  auto& self = *static_cast<Parser*>(parser);
  try {
    if (!self.failure_) step(self);
  } catch (...) {
    self.failure_ = std::current_exception();
  }
  return self.failure_ ? SERD_ERR_BAD_SYNTAX : SERD_SUCCESS;
}

bool Parser::parse(size_t page_size) {
  position_ = 0;
  failure_ = nullptr;
  reached_end_ = false;
  stack_start_ = static_cast<const char*>(__builtin_frame_address(0));
  base_ = document_.base;
  prefixes_.clear();

  const auto set_base = [](void* parser, const SerdNode* iri) {
    return callback(parser, [&](Parser& self) { self.base_ = self.absolute_iri(*iri); });
  };
  const auto set_prefix = [](void* parser, const SerdNode* name, const SerdNode* iri) {
    return callback(parser, [&](Parser& self) {
      self.prefixes_[std::string(view(*name))] = self.term_of(*iri).value();
    });
  };
  const auto statement = [](void* parser, SerdStatementFlags, const SerdNode* graph,
                            const SerdNode* subject, const SerdNode* predicate,
                            const SerdNode* object, const SerdNode* type,
                            const SerdNode* language) {
    return callback(parser, [&](Parser& self) {
      self.on_statement(graph, *subject, *predicate, *object, type, language);
    });
  };
  const auto report = [](void* parser, const SerdError* error) {
    return callback(parser, [&](Parser& self) { self.on_error(*error); });
  };
  const auto supply = [](void* page, size_t, size_t size, void* parser) {
    return static_cast<Parser*>(parser)->fill(static_cast<char*>(page), size);
  };

  const std::unique_ptr<SerdReader, decltype(&serd_reader_free)> reader(
      serd_reader_new(serd_syntax(document_.syntax), this, nullptr, set_base, set_prefix, statement,
                      nullptr),
      serd_reader_free);
  serd_reader_set_strict(reader.get(), true);
  serd_reader_set_error_sink(reader.get(), report, this);
  serd_reader_add_blank_prefix(reader.get(), bytes_of(document_.blank_prefix));
  serd_reader_read_source(
      reader.get(), supply, [](void*) { return 0; }, this, nullptr, page_size);
  return reached_end_ && !failure_;
}

size_t Parser::fill(char* page, size_t size) {
  if (failure_) return 0;
  size_t count = part_.copy(page, size, std::min(position_, part_.size()));
  if (count < size)
    count += kEndStatement.copy(page + count, size - count, position_ + count - part_.size());
  position_ += count;
  return count;
}

void Parser::on_statement(const SerdNode* graph, const SerdNode& subject, const SerdNode& predicate,
                          const SerdNode& object, const SerdNode* datatype,
                          const SerdNode* language) {
  if (stack_start_ - static_cast<const char*>(__builtin_frame_address(0)) > kStackBudget) {
    fail_here("blank nodes or lists are nested too deeply");
  }
  if (view(predicate) == kEndMark || view(object) == kEndMark) {
    if (view(subject) != kEndMark || graph != nullptr)
      fail_here("the last statement is unfinished");
    reached_end_ = true;
    return;
  }
  if (graph != nullptr && document_.syntax == Syntax::Turtle) fail_here(kNoGraphs);
  Quad quad{term_of(subject), term_of(predicate), {}, graph ? term_of(*graph) : Term()};
  if (datatype != nullptr && datatype->buf != nullptr) {
    quad.object = make_term(Term::Kind::Typed, view(object), absolute_iri(*datatype));
  } else if (language != nullptr && language->buf != nullptr) {
    quad.object = make_term(Term::Kind::Tagged, view(object), view(*language));
  } else {
    quad.object = term_of(object);
  }
  if (locating_) return;
  portion_.push_back(std::move(quad));
  if (portion_.size() < kPortionSize) return;
  try {
    sink_(portion_);
  } catch (...) {
    sink_failure_ = std::current_exception();
    throw;
  }
  portion_.clear();
  if (document_.file) document_.file->release(part_.substr(0, position_));
}

void Parser::on_error(const SerdError& error) {
  std::array<char, 200> message{};
  std::vsnprintf(message.data(), message.size(), error.fmt, *error.args);
  std::string_view problem = message.data();
  if (problem.ends_with('\n')) problem.remove_suffix(1);
  fail_here(position_ > part_.size() + 1 ? "the last statement is unfinished" : problem);
}

Term Parser::make_term(Term::Kind kind, std::string_view value, std::string_view annotation) {
  const Term& term = terms_.make(kind, value, annotation);
  // serd lets overlong forms and surrogates through.
  if (!term.is_utf8()) {
    fail_here(R"(the text is not UTF-8, or escapes a surrogate; write \uD83D\uDE00 as \U0001F600)");
  }
  return term;
}

Term Parser::term_of(const SerdNode& node) {
  if (node.type == SERD_LITERAL) return make_term(Term::Kind::Plain, view(node));
  if (node.type == SERD_BLANK) return make_term(Term::Kind::Blank, view(node));
  return make_term(Term::Kind::Iri, absolute_iri(node));
}

std::string_view Parser::absolute_iri(const SerdNode& node) {
  const std::string_view text = view(node);
  if (node.type == SERD_CURIE) {
    const size_t colon = text.find(':');
    const auto space = prefixes_.find(std::string(text.substr(0, colon)));
    if (space == prefixes_.end()) fail_here(fmt::format("the prefix of {} is not declared", text));
    return expanded_.assign(space->second).append(text.substr(colon + 1));
  }
  if (serd_uri_string_has_scheme(node.buf)) return text;
  if (base_.empty()) fail_here(fmt::format("<{}> is relative, with no @base", text));
  return expanded_ = resolve_relative(base_, text);
}

void Parser::fail_here(std::string_view problem) const {
  // serd looks one byte ahead, and white space before a fault at the very end is not the place.
  const std::string_view read = part_.substr(0, position_);
  const char* place = part_.data() + (read.find_last_not_of(" \t\r\n") + 1);
  const auto line = locating_ ? 1 + std::count(document_.bytes.data(), place, '\n') : 0;
  const std::string_view its_line =
      part_.substr(read.substr(0, place - part_.data()).rfind('\n') + 1);
  const bool may_be_graph =
      document_.syntax == Syntax::Turtle && its_line.find('{') < its_line.find_first_of("\"#\n");
  throw Error(Fault::BadInput, "{} line {}: {}", document_.name, line,
              may_be_graph ? kNoGraphs : problem);
}

}  // namespace reconciler::rdf
