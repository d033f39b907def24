oblong_add_tests(
  oblong_bench_tests
  SOURCES block_check_test.cpp check_test.cpp command_line_test.cpp data_test.cpp files_test.cpp
          foreign_files_test.cpp interleaved_rounds_test.cpp mixed_test.cpp output_test.cpp tuner_test.cpp
  LIBRARIES oblong_bench_kokkos oblong_test_main)
string(JOIN " " mpiexec ${OBLONG_MPI_ENVIRONMENT} timeout 300 ${MPIEXEC_EXECUTABLE}
       ${MPIEXEC_PREFLAGS} ${MPIEXEC_NUMPROC_FLAG})
target_compile_definitions(
  oblong_bench_tests PRIVATE OBLONG_BENCH="$<TARGET_FILE:oblong_bench>"
                             OBLONG_MPIEXEC="${mpiexec}"
                             OBLONG_RESULTS="${PROJECT_SOURCE_DIR}/perf_tests/results")
add_dependencies(oblong_bench_tests oblong_bench)
add_test(NAME SlurmScript.AsksForGpusCpusAndMemory
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/slurm_test.sh
                 ${PROJECT_SOURCE_DIR}/scripts/slurm_benchmark.sh)
