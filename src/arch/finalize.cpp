// Kokkos pops its stack of finalize hooks after running the top one. A hook that is pushed from
// within another is therefore dropped, and the other runs twice. Since the first call may come from
// such a hook, the library pushes its only one before any call: when Kokkos starts or, if it has,
// when the library is loaded.
#include "arch/finalize.hpp"

#include <dlfcn.h>

#include <Kokkos_Core.hpp>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <type_traits>
#include <vector>

#if __has_include(<impl/Kokkos_ExecSpaceManager.hpp>)
#define KOKKOS_IMPL_PUBLIC_INCLUDE
#include <impl/Kokkos_ExecSpaceManager.hpp>
#undef KOKKOS_IMPL_PUBLIC_INCLUDE
#endif

namespace oblong::detail {
namespace {

enum class Hook { none, pushed, run };

struct Releases {
  std::mutex mutex;
  std::vector<void (*)()> functions;
  std::atomic<Hook> hook = Hook::none;
};

// Never destroyed: a static Kokkos::ScopeGuard runs the hook after later statics are gone.
Releases& releases() {
  static Releases& releases = *new Releases;
  return releases;
}

void release_all() {
  std::unique_lock lock(releases().mutex);
  releases().hook = Hook::run;
  const std::vector<void (*)()> functions = releases().functions;
  lock.unlock();
  for (const auto release : functions) release();
}

void push_hook() {
  if (releases().hook.exchange(Hook::pushed) != Hook::pushed)
    Kokkos::push_finalize_hook(release_all);
}

// Kokkos cannot forget a hook, so a plugin that holds this code must stay in memory after dlclose.
// One that holds Kokkos too takes the hooks with it.
void stay_loaded() {
  Dl_info own{};
  Dl_info kokkos{};
  dladdr(reinterpret_cast<void*>(&release_all), &own);
  dladdr(reinterpret_cast<void*>(&Kokkos::push_finalize_hook), &kokkos);
  if (own.dli_fbase == kokkos.dli_fbase) return;
  // It fails for the main program, and must leave no error for the user's next dlerror.
  if (dlopen(own.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) dlerror();
}

// Before Kokkos starts, its stack may not have been constructed. Its list of back ends can always
// be used, and Kokkos::initialize calls each entry. The functions are not marked `override`, since
// versions differ in which they have.
#if KOKKOS_VERSION < 30700 || __has_include(<impl/Kokkos_ExecSpaceManager.hpp>)

#if KOKKOS_VERSION < 30700
using BackEnd = Kokkos::Impl::ExecSpaceInitializerBase;
using Settings = Kokkos::InitArguments;
#else
using BackEnd = Kokkos::Impl::ExecSpaceBase;
using Settings = Kokkos::InitializationSettings;
#endif

// NOLINTBEGIN(modernize-use-override,readability-convert-member-functions-to-static)
struct StartListener final : BackEnd {
  void initialize(const Settings& /*settings*/) { push_hook(); }
  void print_configuration(std::ostream& /*out*/, bool /*verbose*/) {}
#if KOKKOS_VERSION < 30700
  void finalize(bool /*all_spaces*/) {}
  void fence() {}
  void fence(const std::string& /*label*/) {}
#else
  void finalize() {}
  void static_fence(const std::string& /*label*/) {}
#endif
};
// NOLINTEND(modernize-use-override,readability-convert-member-functions-to-static)

// If a later Kokkos asks more of a back end, or has no such list, the first call pushes the hook.
template <class Listener = StartListener>
void listen_for_start() {
  if constexpr (!std::is_abstract_v<Listener>) {
    // Each plugin may hold a copy of the library, which needs a name of its own.
    const auto copy = reinterpret_cast<std::uintptr_t>(&releases());
    Kokkos::Impl::ExecSpaceManager::get_instance().register_space_factory(
        "oblong " + std::to_string(copy), std::make_unique<Listener>());
  }
}

#else
void listen_for_start() {}
#endif

[[maybe_unused]] const bool is_loaded = [] {
  stay_loaded();
  Kokkos::is_initialized() ? push_hook() : listen_for_start();
  return true;
}();

}  // namespace

void at_finalize(void (*release)()) {
  const std::lock_guard lock(releases().mutex);
  releases().functions.push_back(release);
  if (releases().hook == Hook::none) push_hook();
}

bool is_finalizing() { return releases().hook == Hook::run; }

}  // namespace oblong::detail
