#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string>

namespace oblong::test {

/// Whether the call throws an `Exception` whose message holds all of `parts`.
template <class Exception>
testing::AssertionResult throws(const std::function<void()>& call,
                                std::initializer_list<std::string> parts) {
  try {
    call();
  } catch (const Exception& error) {
    const std::string message = error.what();
    for (const std::string& part : parts) {
      if (message.find(part) != std::string::npos) continue;
      return testing::AssertionFailure() << "no \"" << part << "\" in: " << message;
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace oblong::test
