cmake_minimum_required(VERSION 3.22)
project(
  oblong
  VERSION 0.1.0
  DESCRIPTION "GEMM for oblong matrices in Kokkos codes"
  LANGUAGES CXX)

option(OBLONG_ENABLE_UNIT_TESTS "Build the unit tests and the examples" OFF)
option(OBLONG_ENABLE_TRILINOS_EXAMPLE "With the unit tests, build the example on Belos and Anasazi" OFF)
option(OBLONG_ENABLE_PERF_TESTS "Build and install oblong_bench" OFF)
set(OBLONG_ENABLE_MPI AUTO CACHE STRING "Build oblong::mpi: ON, OFF, or AUTO for where MPI is found")
option(OBLONG_FORCE_AMPERE "Give a newer NVIDIA GPU the instructions and plans of an A100" OFF)
set(OBLONG_SCALARS "float;double;cfloat;cdouble;mixed;half"
    CACHE STRING "The scalars to compile tuned kernels for; others use the generic kernel")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Kokkos 3.4 and nvcc_wrapper take only the standard dialects.
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/oblongKokkos.cmake)
oblong_find_kokkos()
if(OBLONG_KOKKOS_PROBLEM)
  message(FATAL_ERROR "${OBLONG_KOKKOS_PROBLEM}")
endif()
if(BUILD_SHARED_LIBS)
  oblong_can_share_kokkos(shareable)
  if(NOT shareable)
    message(FATAL_ERROR "A shared oblong needs a Kokkos that is shared or position-independent, and "
                        "that in ${Kokkos_DIR} is neither. Build Kokkos with BUILD_SHARED_LIBS=ON "
                        "(Spack's +shared), or oblong without it.")
  endif()
endif()
message(STATUS "oblong: using ${OBLONG_KOKKOS}")
include(cmake/cuda_version.cmake)
include(cmake/mpi.cmake)

# For the library and for the tests and tools that reach into oblong::detail.
set(OBLONG_INTERNAL_INCLUDES ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include
                             ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/src)
add_subdirectory(src)
include(cmake/kokkos_kernels.cmake)
include(cmake/install.cmake)

if(OBLONG_ENABLE_UNIT_TESTS)
  enable_testing()
endif()
if(OBLONG_ENABLE_PERF_TESTS)
  add_subdirectory(perf_tests)
endif()
if(OBLONG_ENABLE_UNIT_TESTS)
  add_subdirectory(examples)
  if(OBLONG_ENABLE_TRILINOS_EXAMPLE)
    add_subdirectory(examples/trilinos)
    # As a test it is small, and optimising Trilinos's templates takes minutes.
    target_compile_options(trilinos_solvers PRIVATE -O0)
  endif()
  add_subdirectory(unit_tests)
endif()
