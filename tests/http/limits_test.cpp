#include <zlib.h>

#include <semaphore>
#include <thread>

#include "served.hpp"

namespace reconciler::http {
namespace {

using namespace std::chrono_literals;
constexpr const char* kGzipHeader = "Content-Encoding: gzip\r\n";

std::string gzipped(const std::string& text) {
  const test::Scratch scratch;
  gzFile file = gzopen((scratch.path() / "z").c_str(), "w");
  gzwrite(file, text.data(), text.size());
  gzclose(file);
  return scratch.read("z");
}

TEST_F(Served, TheBodyLimitHoldsHoweverTheBodyIsSent) {
  for (const std::string path : {"/echo", "/upload"}) {
    for (const size_t size : {kEchoLimit, kEchoLimit + 1}) {
      const std::string body(size, 'a');
      const auto expected = size > kEchoLimit ? Answers(413, "100000 bytes") : Answers(200, body);
      EXPECT_THAT(talk(post(path, body)), expected);
      EXPECT_THAT(talk(post(path, gzipped(body), kGzipHeader)), expected);
      EXPECT_THAT(talk(head("POST " + path, "Transfer-Encoding: chunked\r\n") +
                       fmt::format("{:x}\r\n{}\r\n0\r\n\r\n", size, body)),
                  expected);
    }
  }
  EXPECT_TRUE(std::filesystem::is_empty(scratch_.path() / "uploads"));
}

TEST_F(Served, ATooLargeBodyIsRefusedBeforeItComesAndAlsoWhileItDoes) {
  EXPECT_THAT(talk(head("POST /echo", "Content-Length: 99999999999\r\n")), Answers(413));
  EXPECT_THAT(talk(post("/echo", std::string(8 * kMiB, 'a'))), Answers(413));
}

TEST_F(Served, AStartClearsAwayItsOwnUploadsOnly) {
  std::filesystem::create_directory(scratch_.path() / "uploads");
  const auto ours = scratch_.write("uploads/reconciler-body-1.part", "half");
  const auto theirs = scratch_.write("uploads/holiday.png", "precious");
  port();
  EXPECT_FALSE(std::filesystem::exists(ours));
  EXPECT_TRUE(std::filesystem::exists(theirs));
}

TEST_F(Served, GzipMayHaveSeveralMembersButMustBeWhole) {
  const auto zipped = gzipped("abc");
  EXPECT_THAT(talk(post("/echo", zipped + zipped, kGzipHeader)), Answers(200, "<abcabc>"));
  EXPECT_THAT(talk(post("/echo", zipped.substr(0, zipped.size() - 1), kGzipHeader)),
              Answers(400, "cut off"));
  EXPECT_THAT(talk(post("/echo", "plain", kGzipHeader)), Answers(400, "not gzip"));
  EXPECT_THAT(talk(post("/echo", zipped, "Content-Encoding: br\r\n")), Answers(415));
}

TEST_F(Served, OpenRoutesShareOneBudgetThatCountsWhatHandlersBuild) {
  std::binary_semaphore held(0), may_end(0);
  const auto add = [&](const char* path, Handler handler) {
    router_.add({.method = "POST", .path = path, .access = Access::Open, .body = {.growth = 2}},
                std::move(handler));
  };
  add("/open", [](const Request&) { return Response::empty(); });
  add("/hold", [&](const Request&) {
    held.release();
    may_end.acquire();
    return Response::empty();
  });
  options_.body_memory = 3000;
  const std::string body(600, 'a');
  port();
  std::jthread holder([&] { talk(post("/hold", body)); });
  held.acquire();
  EXPECT_THAT(talk(post("/open", body)), Answers(503, "Retry-After"));
  EXPECT_THAT(talk(post("/open", gzipped(body), kGzipHeader)), Answers(503));
  EXPECT_THAT(talk(post("/echo", body)), Answers(200));
  may_end.release();
  holder.join();
  EXPECT_THAT(talk(post("/open", body)), Answers(204));
  EXPECT_THAT(talk(post("/open", body + body)), Answers(413, "server.body_memory_mb"));
  EXPECT_THAT(talk(post("/open", gzipped(body + body), kGzipHeader)), Answers(413));
}

TEST_F(Served, AnUploadThatCouldNotBeHeldIsRefusedBySizeOrByLines) {
  router_.add({.method = "POST",
               .path = "/rows",
               .body = {.on_disk = true, .growth = 10, .growth_per_line = 100}},
              [](const Request&) { return Response::empty(); });
  options_.import_memory = 1000;
  EXPECT_THAT(talk(post("/rows", std::string(100, 'a'))), Answers(204));
  EXPECT_THAT(talk(head("POST /rows", "Content-Length: 101\r\n")),
              Answers(413, "server.import_memory_mb"));
  EXPECT_THAT(talk(post("/rows", std::string(10, '\n'))), Answers(413));
}

TEST_F(Served, RunningOutOfMemoryIsNoInternalError) {
  add_get("/greedy", [](const Request&) -> Response { throw std::bad_alloc(); });
  EXPECT_THAT(talk(head("GET /greedy")), Answers(503, "out of memory"));
}

TEST_F(Served, HeadsAreBoundedInLengthAndCount) {
  const auto with_headers = [](int count, size_t size) {
    std::string lines;
    while (count-- > 0) lines += fmt::format("X-{}: {}\r\n", count, std::string(size, 'a'));
    return head("GET /echo", lines);
  };
  EXPECT_THAT(talk(with_headers(99, 100)), Answers(200));
  EXPECT_THAT(talk(with_headers(100, 100)), Answers(431, "100 headers"));
  EXPECT_THAT(talk(with_headers(5, 7000)), Answers(431, "32 KiB"));
  EXPECT_THAT(talk(with_headers(1, 9000)), Answers(400, "8 KiB"));
  EXPECT_THAT(talk(head("GET /" + std::string(9000, 'a'))), Answers(414, "8 KiB"));
  EXPECT_THAT(talk("GET /" + std::string(kMiB, 'a')), Answers(431));
  EXPECT_THAT(talk(head("POST /echo", "Transfer-Encoding: chunked\r\n") + std::string(kMiB, '0')),
              Answers(400));
}

TEST_F(Served, TheLongestPathOrRangeDoesNotExhaustTheStack) {
  std::string ranges;
  while (ranges.size() < 8000) ranges += "0-1,";
  EXPECT_THAT(talk(head("GET /echo", "Range: bytes=" + ranges + "0-1\r\n")), Answers(200));
  EXPECT_THAT(talk(head("GET /" + std::string(8000, 'a'))), Answers(404));
}

TEST_F(Served, AClientPastTheConnectionLimitIsToldToRetry) {
  options_.max_connections = 2;
  const RawClient first(port()), second(port());
  EXPECT_THAT(talk(post("/echo", "a")), Answers(503, "All 2 connections"));
  first.finish_sending();
  first.read();
  auto answer = talk(head("GET /echo"));
  for (int i = 0; i < 1000 && !Answers(200).Matches(answer); ++i) answer = talk(head("GET /echo"));
  EXPECT_THAT(answer, Answers(200));
}

TEST_F(Served, TricklingAndIdleClientsAreCutOff) {
  options_.client_timeout = 200ms;
  EXPECT_EQ(RawClient(port()).read(), "");
  for (const auto& start : {std::string("GET /"), std::string("GET / HTTP/1.1\r\nX: "),
                            head("POST /echo", "Content-Length: 9999\r\n")}) {
    const RawClient client(port());
    client.send(start);
    for (int i = 0; i < 500 && !client.has_answer(); ++i) {
      client.send("a");
      std::this_thread::sleep_for(20ms);
    }
    EXPECT_TRUE(client.has_answer());
    EXPECT_THAT(client.read(), Answers(408));
  }
}

TEST_F(Served, ASteadyUploadMayOutlastTheTimeout) {
  options_.client_timeout = 1s;
  const RawClient client(port());
  client.send(head("POST /upload", "Content-Length: 96000\r\n"));
  for (int i = 0; i < 24; ++i) {
    client.send(std::string(4000, 'a'));
    std::this_thread::sleep_for(50ms);
  }
  EXPECT_THAT(client.read("a>"), Answers(200));
}

TEST_F(Served, AClientThatStopsReadingFreesItsThread) {
  std::binary_semaphore freed(0);
  add_get("/endless", [&](const Request&) {
    return Response::stream("text/plain", [&](const Sink& sink) {
      EXPECT_THROW(while (true) sink(std::string(1000, 'a')), Refusal);
      freed.release();
    });
  });
  options_.client_timeout = 100ms;
  const RawClient client(port());
  client.send(head("GET /endless"));
  EXPECT_TRUE(freed.try_acquire_for(20s));
}

}  // namespace
}  // namespace reconciler::http
