// Whether a call comes from inside a host kernel. Kokkos has no public way to ask any more.
#include <mutex>
#include <oblong/detail/launch.hpp>

#include "arch/spaces.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace oblong::detail {
namespace {

// Kokkos 5 aborts on a launch in a parallel region, and Kokkos 4 can deadlock.
bool is_inside_openmp() {
#ifdef KOKKOS_ENABLE_OPENMP
  return omp_get_level() > 0;
#else
  return false;
#endif
}

// Threads runs one kernel at a time, and throws on a second.
bool is_inside_threads() {
#if defined(KOKKOS_ENABLE_THREADS) && KOKKOS_VERSION < 40300
  return Kokkos::Threads::in_parallel() != 0;
#elif defined(KOKKOS_ENABLE_THREADS)
  // The pool's last thread is its root, which works until all the others are done.
  auto* root = Kokkos::Impl::ThreadsInternal::get_thread(Kokkos::Threads().concurrency() - 1);
  return root != nullptr && root->state() != Kokkos::Impl::ThreadState::Inactive;
#else
  return false;
#endif
}

template <class Space>
bool refuses_launches(const Space& /*space*/) {
  return false;
}

#if defined(KOKKOS_ENABLE_THREADS) && KOKKOS_VERSION >= 40300
// Only the thread that started Kokkos may launch.
bool refuses_launches(const Kokkos::Threads& /*space*/) {
  return !Kokkos::Impl::ThreadsInternal::is_process();
}
#endif

#if defined(KOKKOS_ENABLE_SERIAL) && KOKKOS_VERSION >= 30700
// Kokkos has renamed it.
template <class Instance>
auto kernel_mutex(Instance& instance) -> decltype((instance.m_instance_mutex)) {
  return instance.m_instance_mutex;
}
template <class Instance>
auto kernel_mutex(Instance& instance) -> decltype((instance.m_thread_team_data_mutex)) {
  return instance.m_thread_team_data_mutex;
}

// A running kernel holds its instance's mutex. If it is another thread's kernel, running beside it
// is as right as waiting. Where Kokkos takes no mutex, a launch inside a kernel is harmless, since
// ours ask it for no scratch.
bool refuses_launches(const Kokkos::Serial& space) {
  return !std::unique_lock(kernel_mutex(*space.impl_internal_space_instance()), std::try_to_lock);
}
#endif

}  // namespace

template <class Space>
bool must_run_on_calling_thread(const Space& space) {
  return is_host<Space> && (is_inside_openmp() || is_inside_threads() || refuses_launches(space));
}

#define OBLONG_INSTANTIATE_ON(Space) template bool must_run_on_calling_thread(const Space&);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
