#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "reconciler/table/source.hpp"

struct zip;

namespace reconciler::table {

/// Passes bytes on, but throws `TooLarge` once there are more than `most_bytes`.
Sink limited(const Sink& sink, size_t most_bytes, const std::string& name);

/// Throws `BadInput` for a stream that is damaged or cut off.
void gunzip(std::string_view bytes, std::string_view name, const Sink& sink);
void gzip(const Producer& produce, const Sink& sink);

/// A zip archive in memory. For one thread at a time. All throw `BadInput` if it is damaged.
class Zip {
 public:
  /// The bytes must outlive it. No file may inflate to more than `most_bytes`.
  Zip(std::string_view bytes, std::string name, size_t most_bytes);
  /// The same archive, for another thread.
  Zip reopened() const { return {bytes_, name_, most_bytes_}; }

  const std::string& name() const { return name_; }
  /// Without folders and what operating systems add unasked.
  std::vector<std::string> files() const;
  /// Whatever its case.
  bool has(const std::string& file) const { return locate(file) >= 0; }
  void inflate(const std::string& file, const Sink& sink) const;

 private:
  int64_t locate(std::string file) const;
  [[noreturn]] void fail(std::string_view reason) const;

  std::string_view bytes_;
  std::string name_;
  size_t most_bytes_;
  std::unique_ptr<zip, void (*)(zip*)> archive_;
};

}  // namespace reconciler::table
