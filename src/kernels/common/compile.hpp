// Included by the source file that holds a kernel's launch.
#pragma once

#include "kernels/common/launch.hpp"

namespace oblong::detail {

template <class Spec, class Space, class Scalar>
void launch_compiled([[maybe_unused]] const Pass<Space, Scalar>& pass,
                     [[maybe_unused]] const typename Spec::Params& params) {
  if constexpr (is_built<Spec, Space, Scalar>) launch_kernel(Spec{}, pass, params);
}

}  // namespace oblong::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define OBLONG_COMPILE_ON(Space, Spec, Scalar)                                   \
  template void launch_compiled<Spec, Space, Scalar>(const Pass<Space, Scalar>&, \
                                                     const Spec::Params&);
#define OBLONG_DECLARE_ON(Space, Spec, Scalar) extern OBLONG_COMPILE_ON(Space, Spec, Scalar)
// NOLINTEND(bugprone-macro-parentheses)
#define OBLONG_COMPILE_FOR(Spec, Scalar) OBLONG_FOR_EACH_SPACE_WITH(OBLONG_COMPILE_ON, Spec, Scalar)
#define OBLONG_DECLARE_FOR(Spec, Scalar) OBLONG_FOR_EACH_SPACE_WITH(OBLONG_DECLARE_ON, Spec, Scalar)

/// Lets a family call launch_compiled for another's kernel, which it falls back on.
#define OBLONG_DECLARE_KERNEL(Spec) OBLONG_FOR_EACH_SCALAR(OBLONG_DECLARE_FOR, Spec)

/// Compiles `launch_kernel(Spec, pass, params)` for every execution space and scalar that the spec
/// takes. Without that function, it fails to compile.
#define OBLONG_COMPILE_KERNEL(Spec) OBLONG_FOR_EACH_SCALAR(OBLONG_COMPILE_FOR, Spec)
