#include <future>
#include <semaphore>

#include "reconciler/http/operations.hpp"
#include "reconciler/http/sign_in.hpp"
#include "reconciler/telemetry/call.hpp"
#include "served.hpp"

namespace reconciler::http {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

TEST_F(Served, APostWithoutALengthIsAnsweredWithoutWaitingForABody) {
  const RawClient client(port());
  client.send(head("POST /echo"));
  EXPECT_THAT(client.read("<>"), Answers(200, "<>"));
}

TEST_F(Served, FormAndMultipartBodiesAreJustBytes) {
  const std::string body(20'000, 'a');
  for (const std::string type : {"application/x-www-form-urlencoded", "multipart/form-data"}) {
    EXPECT_THAT(talk(post("/echo", body, "Content-Type: " + type + "\r\n")), Answers(200, body));
  }
}

TEST_F(Served, OneConnectionTakesManyRequestsAlsoWhenPipelined) {
  const RawClient client(port());
  for (int i = 0; i < 20; ++i) {
    client.send(post("/echo", "a") + post("/echo", "b"));
    ASSERT_THAT(client.read("<b>"), AllOf(Answers(200, "<a>"), Lacks("close")));
  }
}

TEST_F(Served, ALargeBodyEndsWhereTheNextRequestBegins) {
  router_.add({.method = "POST", .path = "/size", .body = {4 * kMiB, true}},
              [](const Request& request) {
                return Response::text(fmt::format("<{}>", std::ranges::count(request.body, 'z')));
              });
  const auto large = post("/size", std::string(3'000'001, 'z'));
  EXPECT_THAT(talk(large + post("/echo", "next")),
              AllOf(Answers(200, "<3000001>"), EndsWith("<next>")));
  EXPECT_THAT(talk(large.substr(0, large.size() - 1)), Answers(400, "cut off"));
}

TEST_F(Served, SmallAndLargePiecesOfAnAnswerKeepTheirOrder) {
  const std::string large(0x20000, 'z');
  add_get("/pieces", [&](const Request&) {
    return Response::stream("text/plain", [&](const Sink& sink) {
      for (const std::string& piece : {std::string("a"), large, std::string(), std::string("b")}) {
        sink(piece);
      }
    });
  });
  EXPECT_THAT(talk(head("GET /pieces")),
              EndsWith("\r\n\r\n1\r\na\r\n20000\r\n" + large + "\r\n1\r\nb\r\n0\r\n\r\n"));
  EXPECT_THAT(talk("GET /pieces HTTP/1.0\r\nHost: localhost\r\n\r\n"),
              EndsWith("\r\n\r\na" + large + "b"));
}

TEST_F(Served, IdleClientsDoNotBlockOthers) {
  std::vector<RawClient> idle;
  while (idle.size() < 40) idle.emplace_back(port());
  EXPECT_THAT(talk(head("GET /echo")), Answers(200));
  idle.front().send(head("GET /echo"));
  EXPECT_THAT(idle.front().read("<>"), Answers(200));
}

TEST_F(Served, ASecondServerCannotShareThePort) {
  options_.port = port();
  EXPECT_THAT([&] { Server(router_, options_); }, test::FailsWith("Address already in use"));
}

TEST_F(Served, AnswersAreNeitherCompressedNorCutToRanges) {
  EXPECT_THAT(talk(post("/echo", "abc", "Accept-Encoding: br, gzip\r\nRange: bytes=0-1\r\n")),
              Answers(200, "<abc>"));
}

TEST_F(Served, AnUnreadBodyIsNeverTakenForTheNextRequest) {
  EXPECT_THAT(talk(post("/nowhere", post("/echo", "hidden"))),
              AllOf(Answers(404, "Connection: close"), Lacks("hidden")));
}

TEST_F(Served, OnlyAnAdmittedRequestIsToldToContinue) {
  const auto waiting = [](const std::string& path) {
    return head("POST " + path, "Expect: 100-continue\r\nContent-Length: 1\r\n");
  };
  EXPECT_THAT(talk(waiting("/echo?typo")), Answers(400, "typo"));
  const RawClient client(port());
  client.send(waiting("/echo"));
  EXPECT_THAT(client.read("\r\n\r\n"), Answers(100));
  client.send("a");
  EXPECT_THAT(client.read("<a>"), Answers(200));
}

TEST_F(Served, UnknownPathsAndMethodsGetJsonAndEveryAnswerIsHardened) {
  EXPECT_THAT(talk(head("GET /nowhere")), Answers(404, R"("title":"Not found")"));
  EXPECT_THAT(talk(head("PUT /echo")), Answers(405, "Allow: GET, POST"));
  EXPECT_THAT(talk(head("HEAD /echo/")),
              AllOf(Answers(200, "Content-Length: 2"), EndsWith("\r\n\r\n"), HasSubstr("nosniff"),
                    HasSubstr("no-store"), HasSubstr("default-src 'none'")));
}

TEST_F(Served, EachFaultHasItsStatusAndOnlyOursAreLogged) {
  add_get("/fail/{fault}", [](const Request& request) -> Response {
    throw Error(static_cast<Fault>(std::stoi(request.path.at("fault"))), "cause {}",
                request.path.at("fault"));
  });
  telemetry::start_logging("debug");
  testing::internal::CaptureStderr();
  int fault = 0;
  for (const int status : {400, 400, 413, 404, 409, 502, 503, 500}) {
    EXPECT_THAT(talk(head(fmt::format("GET /fail/{}", fault++))), Answers(status, "cause"));
  }
  EXPECT_THAT(talk(head("GET /fail/Ada")), AllOf(Answers(500), Lacks("stoi")));
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("GET /fail/{fault} failed: cause 5"), Lacks("Ada"), Lacks("stoi"),
                    testing::Not(testing::ContainsRegex("cause [0-4]"))));
}

TEST_F(Served, ARouteCanWordItsOwnFailures) {
  router_.add(
      {.method = "POST",
       .path = "/own",
       .body = {.limit = 1},
       .error = [](int status, auto) { return Response::json(nlohmann::json("no"), status); }},
      [](const Request&) { return Response::empty(); });
  EXPECT_THAT(talk(post("/own", "ab")), Answers(413, "\"no\""));
  EXPECT_THAT(talk(post("/own", "a")), AllOf(Answers(204), Lacks("Content-Length")));
}

TEST_F(Served, HandlersSeeTheCallAndMayAnswerBrokenText) {
  add_get("/call", [](const Request& request) {
    return Response::json(nlohmann::json{
        telemetry::current_call().id, telemetry::current_call().actor, request.base_url, "\xff"});
  });
  EXPECT_THAT(talk(head("GET /call", "MU-CALL-ID: 7\r\n")),
              Answers(200, R"x(["7","(local)","http://localhost","�"])x"));
}

TEST_F(Served, APrefixMayBeLeftOnEvenIfARouteStartsWithIt) {
  add_get("/echo/moved", [](const Request& request) {
    return Response::text(request.link("/body")).with_header("Location", "/header");
  });
  options_.public_url = "https://a.example/echo";
  for (const char* line : {"GET /echo/moved", "GET /echo/echo/moved"}) {
    EXPECT_THAT(talk(head(line)),
                AllOf(Answers(200, "Location: /echo/header\r\n"), EndsWith("\n/echo/body")));
  }
  EXPECT_THAT(talk(head("GET /echo")), Answers(200, "<>"));
  EXPECT_THAT(talk(head("PUT /echo/upload")), Answers(405));
  EXPECT_THAT(talk(head("GET /echoecho")), Answers(404, "/echo/openapi.json"));
}

TEST_F(Served, ASignInLinkExpires) {
  const SignInLink link(router_, "secret", std::chrono::seconds(0));
  const std::string code = link.url("").substr(link.url("").rfind('/') + 1);
  EXPECT_THAT(talk(post("/sign-in", nlohmann::json{{"code", code}}.dump())),
              Answers(404, "expired"));
}

TEST_F(Served, AStreamEndsProperlyOnlyIfItsProducerDoes) {
  add_get("/stream/{end}", [](const Request& request) {
    return Response::stream("text/plain", [&](const Sink& sink) {
      for (const char* piece : {"a", "", "b"}) sink(piece);
      if (request.path.at("end") == "badly") throw Error(Fault::Store, "Gone");
    });
  });
  EXPECT_THAT(talk(head("GET /stream/well")), EndsWith("\r\n2\r\nab\r\n0\r\n\r\n"));
  EXPECT_THAT(talk(head("GET /stream/badly")), Lacks("\r\n0\r\n\r\n"));
  EXPECT_THAT(talk("GET /stream/well HTTP/1.0\r\nHost: localhost\r\n\r\n"), EndsWith("\r\n\r\nab"));
  const RawClient old(port());
  old.send("GET /stream/badly HTTP/1.0\r\nHost: localhost\r\n\r\n");
  EXPECT_TRUE(old.is_reset());
}

TEST_F(Served, FilesOfAnySizeGoOutWhole) {
  add_get("/file/{size}", [&](const Request& request) {
    const auto path = scratch_.write("file", std::string(std::stoi(request.path.at("size")), 'x'));
    auto response = Response::file(path, "text/csv");
    std::filesystem::remove(path);
    return response;
  });
  for (const size_t size : {0, 1, 3'000'000}) {
    const auto answer = talk(head(fmt::format("GET /file/{}", size)));
    EXPECT_THAT(answer.substr(0, 999), Answers(200, fmt::format("Content-Length: {}\r", size)));
    EXPECT_EQ(answer.size() - answer.find("\r\n\r\n") - 4, size);
  }
}

TEST_F(Served, StoppingFinishesRequestsUnderWayAndDropsIdleClients) {
  std::binary_semaphore begun(0), may_end(0);
  add_get("/slow", [&](const Request&) {
    begun.release();
    may_end.acquire();
    return Response::text("done");
  });
  options_.client_timeout = std::chrono::hours(1);
  const RawClient idle(port());
  auto answer = std::async([&] { return talk(head("GET /slow")); });
  begun.acquire();
  server_->stop();
  EXPECT_EQ(idle.read(), "");
  may_end.release();
  EXPECT_THAT(answer.get(), Answers(200, "done"));
}

TEST_F(Served, StoppingWaitsForNeitherASlowDownloadNorASlowUpload) {
  add_get("/endless", [](const Request&) {
    return Response::stream("text/plain", [](const Sink& sink) {
      while (true) sink(std::string(1000, 'a'));
    });
  });
  options_.client_timeout = std::chrono::hours(1);
  const RawClient downloader(port()), uploader(port());
  downloader.send(head("GET /endless"));
  downloader.read("aaa");
  uploader.send(head("POST /echo", "Expect: 100-continue\r\nContent-Length: 9\r\n"));
  uploader.read("\r\n\r\n");
  server_.reset();
  EXPECT_THAT(uploader.read(), Answers(503, "stopping"));
}

TEST_F(Served, ReadinessGivesItsReasonsOnlyToTheAuthorised) {
  const ReadyChecks checks = {{"disk", [] {}},
                              {"store", [] { throw Error(Fault::Store, "away"); }}};
  add_operations(router_, checks);
  EXPECT_THAT(talk(head("GET /ready")), Answers(503, "Not ready: store: away"));
  EXPECT_THAT(talk(head("GET /ready", "Via: proxy\r\n")), Answers(503, "Not ready: store\""));
}

}  // namespace
}  // namespace reconciler::http
