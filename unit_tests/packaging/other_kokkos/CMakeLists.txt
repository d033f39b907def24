# A project that already has a Kokkos of that VERSION, with those SETTINGS, compile OPTIONS and
# LAUNCHER. It builds the oblong in SOURCE, or else finds an installed one.
cmake_minimum_required(VERSION 3.22)
project(other_kokkos CXX)

string(REPLACE " " "\n#define KOKKOS_" defines " ${SETTINGS}")
file(WRITE ${PROJECT_BINARY_DIR}/KokkosCore_config.h "#define KOKKOS_VERSION ${VERSION}${defines}\n")
add_library(Kokkos::kokkos INTERFACE IMPORTED)
target_include_directories(Kokkos::kokkos INTERFACE ${PROJECT_BINARY_DIR})
target_compile_definitions(Kokkos::kokkos INTERFACE $<$<COMPILE_LANGUAGE:CXX>:KOKKOS_DEPENDENCE>)
target_compile_options(Kokkos::kokkos INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${OPTIONS}>")
if(LAUNCHER)
  set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "${LAUNCHER}")
endif()

if(SOURCE)
  add_subdirectory(${SOURCE} oblong)
else()
  find_package(oblong REQUIRED)
endif()
