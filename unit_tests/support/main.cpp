#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(argc, argv);
  // Keeps CUDA from unmapping and mapping a page around every small View.
  const Kokkos::View<char> resident("resident");
  return RUN_ALL_TESTS();
}
