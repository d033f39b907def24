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
foreach(name shapes tiny sweep public weak_scaling)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shapes/${name}.csv)
  file(READ shapes/${name}.csv text)
  string(APPEND OBLONG_STANDARD_FILES "R\"csv(${text})csv\",\n")
endforeach()
file(CONFIGURE OUTPUT standard_files.inc CONTENT "@OBLONG_STANDARD_FILES@" @ONLY)

# Apart, since an MPI's include folder may hold the header of another iconv than the one found.
add_library(oblong_bench_utf8 OBJECT utf8.cpp)
target_compile_features(oblong_bench_utf8 PRIVATE cxx_std_17)
target_link_libraries(oblong_bench_utf8 PRIVATE Iconv::Iconv)

# The parts that need no Kokkos, so that a GPU compiler need not read them.
add_library(
  oblong_bench_host STATIC
  arguments.cpp charts.cpp comparison.cpp csv.cpp files.cpp foreign_row.cpp foreign_words.cpp host.cpp
  over_ranks.cpp ranks.cpp report.cpp result_file.cpp shape.cpp shape_file.cpp sources.cpp suites.cpp
  summary.cpp table.cpp turns.cpp $<TARGET_OBJECTS:oblong_bench_utf8>)
target_compile_features(oblong_bench_host PUBLIC cxx_std_17)
target_include_directories(oblong_bench_host PUBLIC . ${PROJECT_BINARY_DIR}/include
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(oblong_bench_host SYSTEM PRIVATE ${OBLONG_CSV_INCLUDE_DIR})
target_link_libraries(oblong_bench_host PRIVATE benchmark::benchmark CLI11::CLI11 Iconv::Iconv)

add_library(
  oblong_bench_kokkos STATIC
  bandwidth.cpp clock.cpp cublas.cpp distributed.cpp gpus.cpp kokkos_batched.cpp kokkos_kernels.cpp
  machine.cpp measure.cpp openblas.cpp operands.cpp our_call.cpp overhead.cpp run.cpp)
# For the instructions whose peak rates it measures.
oblong_add_simd_objects(oblong_bench_kokkos vector_rate.cpp vector_streams.cpp)
target_include_directories(oblong_bench_kokkos PRIVATE ${PROJECT_SOURCE_DIR}/src)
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
elseif(NOT OBLONG_KOKKOS_DEVICES MATCHES "HIP|SYCL")
  find_package(OpenBLAS CONFIG QUIET)
  if(OpenBLAS_FOUND)
    target_link_libraries(oblong_bench_kokkos PRIVATE ${OpenBLAS_LIBRARIES})
    target_include_directories(oblong_bench_kokkos SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
    target_compile_definitions(oblong_bench_kokkos PRIVATE OBLONG_HAS_OPENBLAS)
  else()
    message(STATUS "oblong: no OpenBLAS, so oblong_bench runs without that peer. Set OpenBLAS_ROOT "
                   "to add it.")
  endif()
endif()

add_executable(oblong_bench main.cpp)
target_include_directories(oblong_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(oblong_bench PRIVATE oblong_bench_kokkos)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET oblong_bench APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}")
set_property(TARGET oblong_bench PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS oblong_bench)
