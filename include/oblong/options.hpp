#pragma once

namespace oblong {

/// The optional last argument of every call. It gains members over time, so set them by name.
struct Options {
  /// With false, only plain multiply-adds are used. Both settings keep full accuracy.
  bool tensor_cores = true;
};

}  // namespace oblong
