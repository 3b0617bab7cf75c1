#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "reconciler/base/descriptor.hpp"

namespace reconciler {

/// A file's bytes, mapped into memory. Standard input ("-") and pipes are spooled to a nameless
/// temporary file first, so that every input can be read twice and by several threads.
class InputFile {
 public:
  using Write = std::function<void(std::string_view)>;

  explicit InputFile(const std::filesystem::path& path);
  /// Spools what `produce` writes, which should come in large pieces.
  InputFile(std::string name, const std::function<void(const Write&)>& produce);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  std::string_view bytes() const { return bytes_; }
  /// The name to use in messages.
  const std::string& name() const { return name_; }
  /// Gives back the memory of a part that has been read. The part stays readable.
  void release(std::string_view part) const;

 private:
  void map(const Descriptor& file);

  std::string name_;
  std::string_view bytes_;
};

}  // namespace reconciler
