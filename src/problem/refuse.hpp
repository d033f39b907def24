// The wording that all of oblong's errors share.
#pragma once

#include <oblong/detail/call.hpp>
#include <oblong/error.hpp>
#include <string>

namespace oblong::detail {

/// The error of one call, which has written nothing. Any other oblong::Error is of the program's
/// settings or its state.
class Refusal : public Error {
 public:
  Refusal(const std::string& message, const std::string& cause) : Error(message), cause_(cause) {}

  [[nodiscard]] const char* cause() const { return cause_.what(); }

 private:
  std::runtime_error cause_;  // a string that can be copied without throwing
};

/// Names the call, the cause, and each View's label and extents.
std::string message_of(const Call& call, const std::string& cause);

/// Throws a Refusal with that message.
[[noreturn]] void refuse(const Call& call, const std::string& cause);

std::string cause_of(const Unfit& unfit);

}  // namespace oblong::detail
