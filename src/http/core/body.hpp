#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "reconciler/base/input_file.hpp"
#include "reconciler/base/output_file.hpp"
#include "reconciler/http/router.hpp"

namespace reconciler::http {

/// The room that the bodies of all requests share.
struct BodySpace {
  /// Clears away the uploads that a crash left behind, and nothing else.
  BodySpace(std::filesystem::path upload_folder, size_t memory);

  std::filesystem::path folder;
  size_t memory_limit;
  std::atomic<size_t> memory_used = 0;
};

/// Collects one request's body under its route's rule, and gives the room back when it ends.
class Body {
 public:
  /// Refuses an unknown encoding, or a declared length that is over the limit.
  Body(const Request& request, size_t declared_length, BodyRule rule, BodySpace& space);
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
  void keep(std::string_view bytes);

  BodyRule rule_;
  BodySpace& space_;
  std::unique_ptr<Inflater> inflater_;
  size_t received_ = 0;
  size_t kept_ = 0;
  std::string memory_;
  std::filesystem::path path_;
  std::optional<OutputFile> writing_;
  std::optional<InputFile> written_;
};

}  // namespace reconciler::http
