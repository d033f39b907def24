// Takes a plugin that holds oblong, and "Before" or "After": when to load it, from Kokkos's start.
// It is closed before Kokkos ends, and then once more.
#include <dlfcn.h>

#include <Kokkos_Core.hpp>
#include <string_view>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  void* plugin = std::string_view(argv[2]) == "Before" ? dlopen(argv[1], RTLD_NOW) : nullptr;
  Kokkos::initialize();
  bool right = true;
  for (int round = 0; round < 2; ++round, plugin = nullptr) {
    if (plugin == nullptr) plugin = dlopen(argv[1], RTLD_NOW);
    if (plugin == nullptr) Kokkos::abort(dlerror());
    right = reinterpret_cast<bool (*)()>(dlsym(plugin, "multiply"))() && right;
    dlclose(plugin);
    Kokkos::fence();
  }
  Kokkos::finalize();
  return right ? 0 : 1;
}
