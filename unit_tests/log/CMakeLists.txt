add_executable(oblong_log_program program.cpp)
target_link_libraries(oblong_log_program PRIVATE oblong::oblong)

oblong_add_tests(oblong_log_tests SOURCES log_test.cpp LIBRARIES GTest::gtest_main)
target_compile_definitions(oblong_log_tests
                           PRIVATE OBLONG_LOG_PROGRAM="$<TARGET_FILE:oblong_log_program>")
add_dependencies(oblong_log_tests oblong_log_program)
if(OBLONG_ENABLE_PERF_TESTS)
  target_compile_definitions(oblong_log_tests PRIVATE OBLONG_BENCH="$<TARGET_FILE:oblong_bench>")
  add_dependencies(oblong_log_tests oblong_bench)
endif()
