#include "reconciler/rdf/writer.hpp"

#include <algorithm>
#include <cctype>

#include "reconciler/base/error.hpp"
#include "reconciler/rdf/vocabulary.hpp"

namespace reconciler::rdf {
namespace {

constexpr size_t kFlushSize = 1 << 20;

bool is_simple_local_name(std::string_view name) {
  return !name.starts_with('-') && std::all_of(name.begin(), name.end(), [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '-';
  });
}

/// serd reads `_:b1` as `_:B1` in Turtle, so the latter must be written as something else.
bool needs_other_label(std::string_view label) {
  label.remove_prefix(std::min(label.find_first_not_of('_'), label.size()));
  return label.size() > 1 && label[0] == 'B' && label[1] >= '0' && label[1] <= '9';
}

void check_graph(const Quad& quad, Syntax syntax) {
  if (quad.graph && !has_graphs(syntax)) {
    throw Error(Fault::WrongCall, "The data has named graphs, which only .nq and .trig can hold");
  }
}

}  // namespace

void append_line(std::string& out, const Quad& quad, Syntax syntax) {
  check_graph(quad, syntax);
  append_text(out, quad);
  out += '\n';
}

Writer::Writer(Syntax syntax, std::function<void(std::string_view)> output, Prefixes prefixes)
    : syntax_(syntax), output_(std::move(output)), prefixes_(std::move(prefixes)) {
  if (is_line_based(syntax_)) return;
  // serd takes these for booleans.
  std::erase_if(prefixes_, [](const auto& prefix) {
    return prefix.first.starts_with("true") || prefix.first.starts_with("false");
  });
  for (const auto& [name, space] : prefixes_) {
    buffer_ += fmt::format("@prefix {}: {} .\n", name, text_of(Term::iri(space)));
  }
}

void Writer::write(const Quad& quad) {
  if (is_line_based(syntax_)) {
    append_line(buffer_, quad, syntax_);
  } else {
    write_grouped(quad);
  }
  if (buffer_.size() >= kFlushSize) {
    output_(buffer_);
    buffer_.clear();
  }
}

void Writer::finish() {
  close_graph();
  output_(buffer_);
  buffer_.clear();
}

void Writer::write_grouped(const Quad& quad) {
  check_graph(quad, syntax_);
  if (quad.graph != graph_) {
    close_graph();
    graph_ = quad.graph;
    buffer_ += '\n';
    append_short(graph_);
    if (graph_) buffer_ += " {";
  }
  const std::string_view indent = graph_ ? "\n  " : "\n";
  if (quad.subject == subject_) {
    buffer_.append(" ;").append(indent).append("  ");
  } else {
    buffer_.append(subject_ ? " ." : "").append(indent);
    subject_ = quad.subject;
    append_short(subject_);
    buffer_ += ' ';
  }
  if (quad.predicate == kType) {
    buffer_ += 'a';
  } else {
    append_short(quad.predicate);
  }
  buffer_ += ' ';
  append_short(quad.object);
}

void Writer::append_short(const Term& term) {
  if (term.is_blank() && needs_other_label(term.value())) {
    buffer_.append("_:_").append(term.value());
    return;
  }
  for (const auto& [name, space] : prefixes_) {
    if (term.is_iri() && term.value().starts_with(space) &&
        is_simple_local_name(term.value().substr(space.size()))) {
      buffer_.append(name).append(":").append(term.value().substr(space.size()));
      return;
    }
  }
  append_text(buffer_, term);
}

void Writer::close_graph() {
  if (subject_) buffer_ += " .\n";
  if (graph_) buffer_ += "}\n";
  subject_ = graph_ = Term();
}

}  // namespace reconciler::rdf
