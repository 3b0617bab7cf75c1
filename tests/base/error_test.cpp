#include "reconciler/base/error.hpp"

#include <gtest/gtest.h>

namespace reconciler {
namespace {

TEST(SafeMessage, KeepsWhatAnOperatorNeeds) {
  for (const Fault fault : {Fault::Store, Fault::Unavailable, Fault::System}) {
    EXPECT_EQ(safe_message(Error(fault, "The disk is full")), "The disk is full");
  }
}

TEST(SafeMessage, LeavesOutWhatMayQuoteInput) {
  for (const Fault fault :
       {Fault::WrongCall, Fault::BadInput, Fault::TooLarge, Fault::NotFound, Fault::Conflict}) {
    EXPECT_EQ(safe_message(Error(fault, "Lies")).find("Lies"), std::string::npos);
  }
  EXPECT_EQ(safe_message(std::invalid_argument("Lies")).find("Lies"), std::string::npos);
}

}  // namespace
}  // namespace reconciler
