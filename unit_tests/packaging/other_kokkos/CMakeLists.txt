# A project that already has a Kokkos, which is not the one that oblong was built with.
cmake_minimum_required(VERSION 3.22)
project(other_kokkos CXX)

file(WRITE ${PROJECT_BINARY_DIR}/KokkosCore_config.h
     "#define KOKKOS_VERSION 40001\n#define KOKKOS_ENABLE_OPENMP\n#define KOKKOS_ARCH_ZEN3\n")
add_library(Kokkos::kokkos INTERFACE IMPORTED)
target_include_directories(Kokkos::kokkos INTERFACE ${PROJECT_BINARY_DIR})

find_package(oblong REQUIRED)
