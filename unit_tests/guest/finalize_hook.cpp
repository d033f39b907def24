// A finalize hook calls oblong. It must run once, and nothing may stay allocated. The argument says
// when it is pushed and what precedes it: "first", "later" (after another call) or "early".
#include <cstdio>
#include <string_view>

#include "long_sum.hpp"

namespace {

int live_buffers = 0;

template <int Change>
void count(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/,
           std::uint64_t /*bytes*/) {
  if (std::string_view(label).rfind("oblong::", 0) == 0) live_buffers += Change;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view when = argc > 1 ? argv[1] : "";
  int runs = 0;
  bool right = true;
  const auto hook = [&] {
    ++runs;
    right = oblong::test::long_sums_are_right() && right;
  };
  if (when == "early") Kokkos::push_finalize_hook(hook);
  Kokkos::initialize();
  Kokkos::Tools::Experimental::set_allocate_data_callback(count<1>);
  Kokkos::Tools::Experimental::set_deallocate_data_callback(count<-1>);
  if (when != "early") Kokkos::push_finalize_hook(hook);
  if (when != "first") right = oblong::test::long_sums_are_right();
  Kokkos::finalize();
  std::printf("the hook ran %d times, and %d buffers are left\n", runs, live_buffers);
  return right && runs == 1 && live_buffers == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
