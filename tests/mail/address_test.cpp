#include <gtest/gtest.h>

#include "reconciler/mail/mail.hpp"

namespace reconciler::mail {
namespace {

TEST(Address, IsOnePlainMailbox) {
  EXPECT_EQ(Address::parse("an.o'neil+moths@mail-1.example")->text(),
            "an.o'neil+moths@mail-1.example");
  for (const char* text : {"", "an", "@x.example", "an@", "an@x.example\r\nBcc: b@x.example",
                           "a@x.example,b@x.example", "An <an@x.example>", "a..n@x.example"}) {
    EXPECT_FALSE(Address::parse(text)) << text;
  }
}

TEST(Server, IsReachedBySmtpOnly) {
  EXPECT_TRUE(is_server_url("smtps://mail.example:465"));
  EXPECT_FALSE(is_server_url("https://mail.example"));
  EXPECT_FALSE(is_server_url("smtp://"));
}

}  // namespace
}  // namespace reconciler::mail
