#include "reconciler/service/tables/downloads.hpp"

#include "support/scratch.hpp"

namespace reconciler::service {
namespace {

std::string add_download(Downloads& downloads, std::string_view bytes) {
  return downloads.add("csv", [&](const table::Sink& sink) { sink(bytes); });
}

TEST(Downloads, LastADayAndAreThenDeleted) {
  const test::Scratch scratch;
  Downloads downloads(scratch.path(), 100);
  const std::string name = add_download(downloads, "a,b\n");
  const auto file = downloads.find(name);
  const auto now = std::chrono::file_clock::now();

  std::filesystem::last_write_time(file, now - std::chrono::hours(23));
  EXPECT_EQ(InputFile(Downloads(scratch.path(), 100).find(name)).bytes(), "a,b\n");

  std::filesystem::last_write_time(file, now - std::chrono::hours(25));
  EXPECT_THAT([&] { downloads.find(name); }, test::FailsWith("expired"));
  const Downloads restarted(scratch.path(), 100);
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(Downloads, AFullFolderRefusesAndKeepsWhatItHas) {
  const test::Scratch scratch;
  Downloads downloads(scratch.path(), 10);
  const std::string first = add_download(downloads, "123456");
  EXPECT_THAT([&] { add_download(downloads, "123456"); }, test::FailsWith("no room"));
  EXPECT_NE(add_download(downloads, "1234"), first);
  EXPECT_EQ(scratch.read(first), "123456");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 2);
}

TEST(Downloads, ANameLeadsToNoOtherFile) {
  const test::Scratch scratch;
  scratch.write("other.csv", "x");
  const Downloads downloads(scratch.path() / "downloads", 10);
  EXPECT_THAT([&] { downloads.find("../other.csv"); }, test::FailsWith("unknown"));
}

}  // namespace
}  // namespace reconciler::service
