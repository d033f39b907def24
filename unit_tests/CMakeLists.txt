if(NOT "float" IN_LIST OBLONG_SCALARS)
  message(FATAL_ERROR "oblong's unit tests need float among OBLONG_SCALARS")
endif()
find_package(GTest REQUIRED)
include(GoogleTest)

# A CUDA build's programs need the driver to start, and login nodes have none, so tests are listed
# when they run and not when they are built.
function(oblong_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 tests "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${tests_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/unit_tests
                                             ${OBLONG_INTERNAL_INCLUDES})
  target_compile_features(${name} PRIVATE cxx_std_17)
  target_link_libraries(${name} PRIVATE GTest::gtest ${tests_LIBRARIES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${name})
endfunction()

function(oblong_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

# Lets Open MPI 4 and 5 start more ranks than there are cores, also in a container.
set(OBLONG_MPI_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMP_NUM_THREADS=1 OMP_PROC_BIND=false)

function(oblong_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                                ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${ARGN})
  # A fault in a collective shows as a hang.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${OBLONG_MPI_ENVIRONMENT}" TIMEOUT 300
                                          PROCESSORS ${ranks} LABELS ${target})
endfunction()

add_library(oblong_test_matrix STATIC support/block_checks.cpp support/matrix.cpp)
target_include_directories(oblong_test_matrix PRIVATE . ${OBLONG_INTERNAL_INCLUDES})
target_compile_features(oblong_test_matrix PRIVATE cxx_std_17)
target_link_libraries(oblong_test_matrix PUBLIC GTest::gtest)

add_library(oblong_test_main OBJECT support/main.cpp support/pose_as_card.cpp)
target_include_directories(oblong_test_main PRIVATE . ${OBLONG_INTERNAL_INCLUDES})
target_link_libraries(oblong_test_main PUBLIC GTest::gtest oblong::oblong)

# Needs no Kokkos of its own, so a GPU compiler need not read these.
add_library(
  oblong_route_tests OBJECT
  api/gram_test.cpp api/in_place_test.cpp api/overlap_test.cpp api/property_test.cpp
  api/orthonormalize_test.cpp api/tensor_test.cpp api/update_and_project_test.cpp
  kernels/accuracy_test.cpp kernels/cases_test.cpp kernels/deep_dmma_test.cpp
  kernels/exception_flags_test.cpp kernels/gemv_test.cpp kernels/guard_test.cpp
  kernels/residues_test.cpp kernels/scaled_fp16_test.cpp kernels/simd_test.cpp kernels/variants_test.cpp
  planner/batch_planner_test.cpp planner/budget_test.cpp planner/cards_test.cpp
  planner/double_planner_test.cpp planner/planner_test.cpp
  planner/profile_test.cpp planner/registry_test.cpp planner/scaled_fp16_planner_test.cpp
  planner/simd_planner_test.cpp support/guarded_route.cpp support/tensor.cpp)
target_include_directories(oblong_route_tests PRIVATE . ${OBLONG_INTERNAL_INCLUDES})
target_compile_features(oblong_route_tests PRIVATE cxx_std_17)
target_link_libraries(oblong_route_tests PRIVATE GTest::gtest)

oblong_add_tests(
  oblong_tests
  SOURCES api/block_views_test.cpp api/coefficient_test.cpp api/errors_test.cpp api/exact_inputs_test.cpp
          api/gemm_test.cpp api/gemv_test.cpp api/mixed_test.cpp
          api/generic_test.cpp api/team_gemm_test.cpp api/tensor_views_test.cpp api/variable_batch_test.cpp
          kernels/formats_test.cpp runtime/at_once_test.cpp
          kernels/fused_test.cpp kernels/index_maps_test.cpp kernels/large_test.cpp kernels/moduli_test.cpp
          runtime/host_kernels_test.cpp runtime/ordering_test.cpp runtime/streams_test.cpp
          runtime/workspace_budget_test.cpp runtime/workspace_test.cpp
          support/block_calls.cpp support/calls.cpp support/route.cpp support/tensor_calls.cpp
  LIBRARIES oblong_route_tests oblong_test_main oblong_test_matrix)
oblong_add_tests(oblong_lifetime_test SOURCES runtime/lifetime_test.cpp
                 LIBRARIES GTest::gtest_main oblong::oblong)

if("CUDA" IN_LIST OBLONG_KOKKOS_DEVICES)
  # Every kernel and the public calls, under the limits of each class of NVIDIA card.
  foreach(card V100 T4 A100 A10 L40S H800 H20 B200 RTX5090)
    add_test(NAME Cards.As${card}
             COMMAND oblong_tests --gtest_filter=Variants.EveryPlan*gpu*:Gemm*:Gemv.*:Generic*:Mixed*:Variable*:Gram*:Streams*:*EveryWidthMeets*)
    set_tests_properties(Cards.As${card} PROPERTIES ENVIRONMENT OBLONG_TEST_CARD=${card})
  endforeach()
  if(OBLONG_ENABLE_PERF_TESTS)
    add_executable(oblong_bench_as_card ${PROJECT_SOURCE_DIR}/perf_tests/cli/main.cpp
                                        support/pose_as_card.cpp)
    target_include_directories(oblong_bench_as_card PRIVATE . ${OBLONG_INTERNAL_INCLUDES})
    target_link_libraries(oblong_bench_as_card PRIVATE oblong_bench_kokkos)
  endif()
endif()

if(TARGET oblong_avx512)
  add_test(NAME Build.WideVectorsShareNoFunction
           COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/kernels/simd_symbols.sh ${CMAKE_NM}
                   $<TARGET_OBJECTS:oblong_avx2> $<TARGET_OBJECTS:oblong_avx512>
           COMMAND_EXPAND_LISTS)
endif()

add_subdirectory(docs)
add_subdirectory(guest)
add_subdirectory(kokkos_kernels)
add_subdirectory(log)
add_subdirectory(mpi)
add_subdirectory(netlib)
add_subdirectory(refused)
add_subdirectory(packaging)
if(OBLONG_ENABLE_PERF_TESTS)
  add_subdirectory(bench)
endif()
