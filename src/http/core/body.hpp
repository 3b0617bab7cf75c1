#pragma once

#include <memory>
#include <optional>

#include "memory_budget.hpp"
#include "reconciler/base/input_file.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/http/router.hpp"

namespace reconciler::http {

/// Creates it, or clears away the uploads that a crash left behind and nothing else.
void prepare_upload_folder(const std::filesystem::path& folder);

/// Collects one request's body under its route's rule, and gives the room back when it ends.
class Body {
 public:
  /// Refuses an unknown encoding, or a declared length that is over the limit.
  Body(const Request& request, size_t declared_length, BodyRule rule,
       const std::filesystem::path& upload_folder, MemoryBudget& budget);
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body();

  /// Takes the next bytes as they were sent.
  void receive(std::string_view bytes);
  /// Checks that the body is whole, and lends it to `request`.
  void finish(Request& request);

 private:
  class Inflater;

  void check_size(size_t size) const;
  size_t memory_for(size_t size) const;
  void keep(std::string_view bytes);

  BodyRule rule_;
  MemoryBudget::Share share_;
  std::unique_ptr<Inflater> inflater_;
  size_t received_ = 0;
  size_t kept_ = 0;
  size_t lines_ = 0;
  std::string memory_;
  std::filesystem::path path_;
  std::optional<OutputFile> writing_;
  std::optional<InputFile> written_;
};

}  // namespace reconciler::http
