#pragma once

#include <functional>

#include "reconciler/base/input_file.hpp"
#include "reconciler/rdf/quad.hpp"
#include "reconciler/rdf/syntax.hpp"

namespace reconciler::rdf {

struct Document {
  std::string_view bytes;
  Syntax syntax = Syntax::NQuads;
  std::string name;                 ///< For messages.
  std::string base;                 ///< Resolves relative IRIs, which are an error without it.
  std::string blank_prefix;         ///< Keeps its blank nodes apart from those of other documents.
  const InputFile* file = nullptr;  ///< If set, its memory is given back as it is read.
};

/// Gets quads in portions, in the document's order, on the calling thread.
using QuadSink = std::function<void(const Quads&)>;

/// Reads strictly, and throws `BadInput` naming the line. The sink may have had quads by then.
/// Returns the prefixes that the document declares.
Prefixes read(const Document& document, const QuadSink& sink);
Quads read_all(const Document& document);

/// The `hash_of` its bytes, without keeping a file in memory.
uint64_t hash_of(const Document& document);

/// A document for a file whose syntax is given or else told by its extension.
Document document_of(const InputFile& file, std::optional<Syntax> syntax = {});

}  // namespace reconciler::rdf
