#include <sys/stat.h>
#include <sys/syscall.h>

#include "reconciler/base/output_file.hpp"
#include "support/scratch.hpp"

namespace {
bool is_disk_failing = false;
}

/// Stands in for the C library's, to inject a failure that a disk reports only when synced.
extern "C" int fsync(int fd) {
  if (!is_disk_failing) return static_cast<int>(::syscall(SYS_fsync, fd));
  errno = EIO;
  return -1;
}

namespace reconciler {
namespace {

using test::FailsWith;
using test::Scratch;

TEST(OutputFile, LeavesTheOldFileUnlessCommitted) {
  const Scratch scratch;
  const auto path = scratch.write("out", "old");
  OutputFile(path).write(std::string(1 << 20, 'x'));
  EXPECT_EQ(scratch.read("out"), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(OutputFile, ReplacesTheOldFileOnlyOnceTheNewOneIsOnDisk) {
  const Scratch scratch;
  OutputFile file(scratch.write("out", "old"));
  file.write("new");
  is_disk_failing = true;
  EXPECT_THAT([&] { file.commit(); }, FailsWith("Input/output error"));
  is_disk_failing = false;
  EXPECT_EQ(scratch.read("out"), "old");
}

TEST(OutputFile, KeepsSmallAndLargePiecesInOrder) {
  const Scratch scratch;
  const std::string large(1 << 20, 'x');
  OutputFile file(scratch.path() / "out");
  file.write("a");
  file.write(large);
  file.write("b");
  file.commit();
  EXPECT_EQ(scratch.read("out"), "a" + large + "b");
}

TEST(OutputFile, ALargeFileKeepsNoSpareRoom) {
  const Scratch scratch;
  const auto path = scratch.path() / "out";
  const std::string piece(1 << 20, 'x');
  OutputFile file(path);
  for (int i = 0; i < 20; ++i) file.write(piece);
  file.commit();
  struct stat status {};
  ASSERT_EQ(::stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_size, 20 << 20);
  EXPECT_LT(status.st_blocks * 512, 22 << 20);
}

TEST(OutputFile, KeepsAPrivateFilePrivate) {
  const Scratch scratch;
  const auto path = scratch.write("out", "old");
  const auto owner = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  std::filesystem::permissions(path, owner);
  OutputFile(path).commit();
  EXPECT_EQ(std::filesystem::status(path).permissions(), owner);
}

TEST(OutputFile, NamesAFullDisk) {
  OutputFile file("/dev/full");
  file.write("a");
  EXPECT_THAT([&] { file.commit(); }, FailsWith("No space left"));
}

TEST(InputFile, StaysReadableAfterRelease) {
  const Scratch scratch;
  const std::string text(20'000, 'x');
  const InputFile file(scratch.write("in", text));
  file.release(file.bytes().substr(5000));
  EXPECT_EQ(file.bytes(), text);
}

TEST(InputFile, NamesAMissingFile) {
  EXPECT_THAT([] { InputFile{"missing.csv"}; }, FailsWith("missing.csv: No such file"));
}

}  // namespace
}  // namespace reconciler
