#pragma once

#include <stdexcept>

namespace oblong {

/// A call that cannot be carried out. Thrown in every build type, before anything is written.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace oblong
