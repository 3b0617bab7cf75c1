#include <rapidcheck.h>

#include <thread>

#include "../../src/http/core/request_reader.hpp"
#include "served.hpp"

namespace reconciler::http {
namespace {

class Framing : public Served {
 protected:
  /// One refusal, and nothing of what follows it is taken for a request.
  void expect_refused(const std::string& bytes) {
    const std::string answer = talk(bytes + post("/echo", "hidden"));
    EXPECT_THAT(answer, testing::AllOf(Answers(400, "Connection: close"), Lacks("hidden")))
        << bytes;
    EXPECT_EQ(answer.find("HTTP/1.1 ", 1), std::string::npos) << bytes;
  }

  const std::string chunked_ = head("POST /echo", "Transfer-Encoding: chunked\r\n");
};

TEST_F(Framing, AHeadThatCouldBeReadInTwoWaysIsRefused) {
  for (const std::string headers :
       {"Content-Length : 41\r\n", "Content-Length: 41\n", "X: a\nContent-Length: 41\r\n",
        "X: a\rContent-Length: 41\r\n", " Content-Length: 41\r\n", "Content-Length:\r\n 0\r\n",
        "Content-Length: %30\r\n", "Content-Length: +0\r\n", "Content-Length: -1\r\n",
        "Content-Length:\r\n", "Content-Length: 0x0\r\n", "Content-Length: 0 0\r\n",
        "Content-Length: 18446744073709551616\r\n", "Content-Length: 0\r\nContent-Length: 41\r\n",
        "No colon\r\n", ": nameless\r\n", "Host: second\r\n"}) {
    expect_refused(head("POST /echo", headers));
  }
  expect_refused(head("POST /echo", std::string("X: \0\r\n", 6)));
  for (const char* whole :
       {"nonsense\r\n\r\n", "GET /echo HTTP/1.1\r\n\r\n", "GET /echo HTTP/1.1\nHost: localhost\n\n",
        "GET  /echo HTTP/1.1\r\n\r\n"}) {
    expect_refused(whole);
  }
}

TEST_F(Framing, OnlyChunkedAloneIsATransferCoding) {
  for (const std::string coding :
       {"gzip", "", "%63hunked", "chunked, gzip", "gzip, chunked", "chunked\r\nContent-Length: 5",
        "chunked\r\nTransfer-Encoding: chunked", "identity\r\nContent-Length: 5"}) {
    expect_refused(head("POST /echo", "Transfer-Encoding: " + coding + "\r\n") + "0\r\n\r\n");
  }
  expect_refused("POST /echo HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n");
}

TEST_F(Framing, ABadChunkIsRefused) {
  for (const std::string size : {"0x2", "+2", " 2", "-2", "2z", "", "1", "2\n", "2;a\nb",
                                 "2;a=\"\n\"", "10000000000000002"}) {
    expect_refused(chunked_ + size + "\r\nab\r\n0\r\n\r\n");
  }
  for (const char* rest : {"2\nab\r\n0\r\n\r\n", "2\r\nab\n0\r\n\r\n", "2\r\nab0\r\n\r\n",
                           "0\r\n\n", "0\r\nNo colon\r\n\r\n", "0\r\nX: a\n\r\n"}) {
    expect_refused(chunked_ + rest);
  }
  EXPECT_THAT(talk(chunked_ + "1\r\na\r\n"), Answers(400, "cut off"));
}

TEST_F(Framing, AGetOrHeadRequestsBodyIsNotARequest) {
  const std::string hidden = post("/echo", "hidden");
  for (const char* line : {"GET /echo", "HEAD /echo"}) {
    const auto length = fmt::format("Content-Length: {}\r\n", hidden.size());
    EXPECT_THAT(talk(head(line, length) + hidden), testing::AllOf(Answers(200), Lacks("<hidden>")));
  }
}

TEST_F(Framing, WhatIsLegalWorks) {
  router_.add({.method = "POST", .path = "/show", .parameters = {"q"}}, [](const Request& request) {
    return Response::text(fmt::format("<{}|{}|{}|{}>", request.header("host"), request.header("x"),
                                      request.text("q").value_or(""), request.body));
  });
  EXPECT_THAT(talk(head("POST /show?q=a?b", "X: 100%41%0d\r\nRange: pears=1\r\nx:\t2 \r\n")),
              Answers(200, "<localhost|100%41%0d, 2|a?b|>"));
  EXPECT_THAT(talk("\r\n" + head("POST http://127.0.0.1:1/show")), Answers(200, "<127.0.0.1:1|"));
  EXPECT_THAT(
      talk(head("POST /show", "Transfer-Encoding: Chunked\r\n") +
           "00A;a;b=\"c\"\r\n0123456789\r\n0;d=e\r\nX: trailer\r\n\r\n" + post("/echo", "next") +
           "\r\n"),
      testing::AllOf(Answers(200, "<localhost|||0123456789>"), testing::EndsWith("<next>")));
  EXPECT_THAT(talk(head("GET /echo", "Connection: TE, Close\r\n")), Answers(200, "close"));
}

TEST_F(Framing, TextInAnAnswersHeaderStaysInItsLine) {
  add_get("/quote", [](const Request&) { return Response::empty().with_header("X", "a\r\nY: b"); });
  EXPECT_THAT(talk(head("GET /quote")), Answers(204, "X: a  Y: b\r\n"));
}

/// The bodies that are read when `bytes` arrive `step` at a time, and then "refused" if need be.
std::vector<std::string> bodies_in(std::string_view bytes, size_t step) {
  std::array<int, 2> ends{};
  EXPECT_EQ(::socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()), 0);  // It keeps pieces apart.
  const std::jthread sender([&, socket = Descriptor(ends[0])]() mutable {
    for (size_t at = 0; at < bytes.size(); at += step) {
      ::send(socket.get(), &bytes[at], std::min(step, bytes.size() - at), MSG_NOSIGNAL);
    }
    socket = Descriptor();
  });
  const StopSignal stop;
  Connection connection(Descriptor(ends[1]), "", std::chrono::seconds(20), stop);
  std::vector<std::string> bodies;
  try {
    while (connection.await_request()) {
      RequestReader reader(connection);
      reader.read_head();
      std::string body;
      reader.read_body([&](std::string_view piece) { body += piece; });
      bodies.push_back(body);
    }
  } catch (const Refusal&) {
    bodies.emplace_back("refused");
  }
  return bodies;
}

TEST_F(Framing, HowBytesArriveMakesNoDifference) {
  EXPECT_TRUE(rc::check([&] {
    const auto chunk = rc::gen::nonEmpty(
        rc::gen::container<std::string>(rc::gen::elementOf(std::string("0a;\r\n"))));
    std::string bytes = chunked_, body;
    for (const auto& piece :
         *rc::gen::resize(20, rc::gen::container<std::vector<std::string>>(chunk))) {
      bytes += fmt::format("{:x}{}\r\n{}\r\n", piece.size(), *rc::gen::element("", ";a=b"), piece);
      body += piece;
    }
    bytes += *rc::gen::element<std::string>("0\r\n\r\n", "00;a\r\nX: y\r\n\r\n") + post("/", body);
    const auto step = *rc::gen::inRange<size_t>(1, 9);
    RC_ASSERT(bodies_in(bytes, step) == std::vector({body, body}));

    bytes[*rc::gen::inRange<size_t>(0, bytes.size())] = *rc::gen::elementOf(std::string("0 ;\r\n"));
    RC_ASSERT(bodies_in(bytes, step) == bodies_in(bytes, bytes.size()));
  }));
}

}  // namespace
}  // namespace reconciler::http
