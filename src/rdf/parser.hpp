#pragma once

#include <serd/serd.h>

#include <exception>

#include "reconciler/rdf/reader.hpp"

namespace reconciler::rdf {

/// One pass of serd over a document, or over some whole lines of a line-based one.
class Parser {
 public:
  /// The sink may take the quads out of the portion that it is given.
  Parser(const Document& document, std::string_view part, std::function<void(Quads&)> sink);

  Prefixes run();

 private:
  /// serd would silently make one node of `_:B1` and a later `_:b1`.
  void refuse_clashing_labels();
  /// Whether serd read all of it without a fault.
  bool parse(size_t page_size);
  size_t fill(char* page, size_t size);
  void on_statement(const SerdNode* graph, const SerdNode& subject, const SerdNode& predicate,
                    const SerdNode& object, const SerdNode* datatype, const SerdNode* language);
  void on_error(const SerdError& error);
  Term make_term(Term::Kind kind, std::string_view value, std::string_view annotation = {});
  Term term_of(const SerdNode& node);
  std::string_view absolute_iri(const SerdNode& node);
  [[noreturn]] void fail_here(std::string_view problem) const;
  /// Runs `step` for serd, which is C and so cannot pass an exception on.
  template <class Step>
  static SerdStatus callback(void* parser, Step step) noexcept;

  const Document& document_;
  std::string_view part_;
  std::function<void(Quads&)> sink_;
  std::string base_;
  TermCache terms_;
  Quads portion_;
  Prefixes prefixes_;
  std::string expanded_;
  size_t position_ = 0;
  const char* stack_start_ = nullptr;
  bool reached_end_ = false;
  bool locating_ = false;
  std::exception_ptr failure_;
  std::exception_ptr sink_failure_;
};

}  // namespace reconciler::rdf
