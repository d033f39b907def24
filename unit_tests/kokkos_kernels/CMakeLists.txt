oblong_usage(folders COMPILE INCLUDE_DIRECTORIES ${OBLONG_KOKKOS_KERNELS} Kokkos::kokkos)
find_path(own_folder KokkosBlas3_gemm.hpp PATHS ${folders} NO_DEFAULT_PATH NO_CACHE)
if(NOT OBLONG_KOKKOS_KERNELS OR NOT own_folder)
  oblong_add_skipped_test(KokkosBlas.IsAnswered "no Kokkos Kernels is installed for this Kokkos")
  return()
endif()
set(OBLONG_KOKKOS_KERNELS_FOLDER ${own_folder} PARENT_SCOPE)

oblong_add_tests(oblong_kokkos_blas_tests SOURCES calls_test.cpp
                 LIBRARIES oblong::kokkos_kernels oblong_test_main oblong_test_matrix)
target_compile_options(oblong_kokkos_blas_tests PRIVATE -O0)

oblong_add_tests(oblong_kokkos_blas_program_tests SOURCES program_test.cpp LIBRARIES GTest::gtest_main)
target_compile_definitions(oblong_kokkos_blas_program_tests
                           PRIVATE OBLONG_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}")
if(OBLONG_ENABLE_PERF_TESTS)
  target_compile_definitions(oblong_kokkos_blas_program_tests
                             PRIVATE OBLONG_BENCH="$<TARGET_FILE:oblong_bench>")
  add_dependencies(oblong_kokkos_blas_program_tests oblong_bench)
endif()

function(oblong_add_way_to_include way gemv_header gemm_header)
  add_executable(oblong_includes_${way} program.cpp)
  target_compile_definitions(oblong_includes_${way} PRIVATE GEMV_HEADER=${gemv_header}
                                                            GEMM_HEADER=${gemm_header})
  target_compile_options(oblong_includes_${way} PRIVATE -O0)
  target_link_libraries(oblong_includes_${way} PRIVATE oblong::kokkos_kernels)
  add_dependencies(oblong_kokkos_blas_program_tests oblong_includes_${way})
endfunction()
oblong_add_way_to_include(usual "\"KokkosBlas2_gemv.hpp\"" "<KokkosBlas3_gemm.hpp>")
# As a header in Kokkos Kernels' folder reaches its siblings.
oblong_add_way_to_include(by_path "\"${own_folder}/KokkosBlas2_gemv.hpp\""
                          "\"${own_folder}/KokkosBlas3_gemm.hpp\"")
# With Kokkos Kernels' folder before oblong's. A compiler searches its system folders last, and in order.
oblong_add_way_to_include(wrong_order "<KokkosBlas2_gemv.hpp>" "<KokkosBlas3_gemm.hpp>")
target_include_directories(oblong_includes_wrong_order SYSTEM PRIVATE ${own_folder}
                           ${PROJECT_SOURCE_DIR}/include/oblong/kokkos_kernels)
set_target_properties(oblong_includes_by_path oblong_includes_wrong_order
                      PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
