find_package(benchmark REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Iconv REQUIRED)
find_path(OBLONG_CSV_INCLUDE_DIR csv.h PATH_SUFFIXES libfccp fast-cpp-csv-parser
          DOC "Folder of fast-cpp-csv-parser's csv.h" NO_SYSTEM_ENVIRONMENT_PATH)
if(NOT OBLONG_CSV_INCLUDE_DIR)
  message(FATAL_ERROR "oblong_bench needs fast-cpp-csv-parser (Debian's libfccp-dev). Install it, "
                      "or set OBLONG_CSV_INCLUDE_DIR to the folder of its csv.h.")
endif()

# The standard shapes are compiled in, so the installed program needs no files.
set(OBLONG_STANDARD_FILES "")
foreach(name shapes tiny sweep public budget weak_scaling variable)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shapes/${name}.csv)
  file(READ shapes/${name}.csv text)
  string(APPEND OBLONG_STANDARD_FILES "R\"csv(${text})csv\",\n")
endforeach()
file(CONFIGURE OUTPUT standard_files.inc CONTENT "@OBLONG_STANDARD_FILES@" @ONLY)

# For every target here, those of each instruction set included.
include_directories(.)

# Apart, since an MPI's include folder may hold the header of another iconv than the one found.
add_library(oblong_bench_utf8 OBJECT io/utf8.cpp)
target_compile_features(oblong_bench_utf8 PRIVATE cxx_std_17)
target_link_libraries(oblong_bench_utf8 PRIVATE Iconv::Iconv)

# The parts that need no Kokkos, so that a GPU compiler need not read them.
add_library(
  oblong_bench_host STATIC
  cli/arguments.cpp cli/mixed_suites.cpp cli/sources.cpp cli/suites.cpp
  io/csv.cpp io/files.cpp io/foreign_row.cpp io/foreign_words.cpp io/result_file.cpp
  io/shape_file.cpp
  measure/host.cpp measure/interleaved_rounds.cpp measure/over_ranks.cpp measure/ranks.cpp
  measure/shape.cpp measure/sides.cpp measure/types.cpp
  report/charts.cpp report/comparison.cpp report/report.cpp report/summary.cpp report/table.cpp
  $<TARGET_OBJECTS:oblong_bench_utf8>)
target_compile_features(oblong_bench_host PUBLIC cxx_std_17)
target_include_directories(oblong_bench_host PUBLIC . ${PROJECT_SOURCE_DIR}/include
                                                    ${PROJECT_BINARY_DIR}/include
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${OBLONG_INTERNAL_INCLUDES})
target_include_directories(oblong_bench_host SYSTEM PRIVATE ${OBLONG_CSV_INCLUDE_DIR})
target_link_libraries(oblong_bench_host PRIVATE benchmark::benchmark CLI11::CLI11 Iconv::Iconv)

add_library(
  oblong_bench_kokkos STATIC
  cli/run.cpp
  measure/bandwidth.cpp measure/block_errors.cpp measure/block_operands.cpp measure/clock.cpp
  measure/distributed.cpp measure/gpus.cpp measure/machine.cpp measure/measure.cpp
  measure/mixes.cpp measure/operands.cpp measure/our_block_call.cpp measure/our_call.cpp
  measure/our_mixed_call.cpp measure/our_variable_call.cpp measure/overhead.cpp
  measure/variable_operands.cpp
  peers/composed.cpp peers/cublas.cpp peers/cublas_block.cpp peers/cublas_variable.cpp
  peers/kokkos_batched.cpp peers/kokkos_kernels.cpp peers/openblas.cpp peers/openblas_block.cpp
  tune/fit.cpp tune/problems.cpp tune/this_device.cpp tune/tuner.cpp)
# For the instructions whose peak rates it measures.
oblong_add_simd_objects(oblong_bench_kokkos measure/vector_rate.cpp measure/vector_streams.cpp)
target_include_directories(oblong_bench_kokkos PRIVATE ${OBLONG_INTERNAL_INCLUDES})
target_link_libraries(oblong_bench_kokkos PUBLIC oblong_bench_host oblong::oblong)
if(OBLONG_HAS_MPI)
  target_link_libraries(oblong_bench_host PUBLIC MPI::MPI_CXX)
  target_link_libraries(oblong_bench_kokkos PUBLIC oblong::mpi)
endif()

oblong_find_kokkos_kernels(kokkos_kernels)
if(kokkos_kernels)
  target_link_libraries(oblong_bench_kokkos PRIVATE ${kokkos_kernels})
  target_compile_definitions(oblong_bench_kokkos PRIVATE OBLONG_HAS_KOKKOS_KERNELS)
else()
  message(STATUS "oblong: no Kokkos Kernels for this Kokkos, so oblong_bench runs without that "
                 "peer. Set KokkosKernels_ROOT to add it.")
endif()

if("CUDA" IN_LIST OBLONG_KOKKOS_DEVICES)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(oblong_bench_kokkos PRIVATE CUDA::cublas)
  if(TARGET CUDA::cusolver)
    target_link_libraries(oblong_bench_kokkos PRIVATE CUDA::cusolver)
    target_compile_definitions(oblong_bench_kokkos PRIVATE OBLONG_HAS_CUSOLVER)
  else()
    message(STATUS "oblong: no cuSOLVER, so oblong_bench runs orthonormalize without a peer.")
  endif()
elseif(NOT OBLONG_KOKKOS_DEVICES MATCHES "HIP|SYCL")
  find_package(OpenBLAS CONFIG QUIET)
  if(OpenBLAS_FOUND)
    target_link_libraries(oblong_bench_kokkos PRIVATE ${OpenBLAS_LIBRARIES})
    target_include_directories(oblong_bench_kokkos SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
    target_compile_definitions(oblong_bench_kokkos PRIVATE OBLONG_HAS_OPENBLAS)
    # OpenBLAS can be built without its LAPACK.
    include(CheckCXXSymbolExists)
    set(CMAKE_REQUIRED_INCLUDES ${OpenBLAS_INCLUDE_DIRS})
    set(CMAKE_REQUIRED_LIBRARIES ${OpenBLAS_LIBRARIES})
    check_cxx_symbol_exists(dpotrf_ f77blas.h OBLONG_HAS_OPENBLAS_LAPACK)
    if(OBLONG_HAS_OPENBLAS_LAPACK)
      target_compile_definitions(oblong_bench_kokkos PRIVATE OBLONG_HAS_OPENBLAS_LAPACK)
    else()
      message(STATUS "oblong: no LAPACK in OpenBLAS, so oblong_bench runs orthonormalize without "
                     "a peer.")
    endif()
  else()
    message(STATUS "oblong: no OpenBLAS, so oblong_bench runs without that peer. Set OpenBLAS_ROOT "
                   "to add it.")
  endif()
endif()

add_executable(oblong_bench cli/main.cpp)
target_include_directories(oblong_bench PRIVATE ${OBLONG_INTERNAL_INCLUDES})
target_link_libraries(oblong_bench PRIVATE oblong_bench_kokkos)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET oblong_bench APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}")
set_property(TARGET oblong_bench PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS oblong_bench)
