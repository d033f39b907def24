# Installs oblong, and uses it as an outside project would: with no flag but where it lies.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)

add_test(NAME Package.Installs COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix
                                       ${prefix})
set_tests_properties(Package.Installs PROPERTIES FIXTURES_SETUP installed)

function(oblong_add_package_test name)
  add_test(NAME Package.${name} COMMAND ${ARGN})
  set_tests_properties(Package.${name} PROPERTIES FIXTURES_REQUIRED installed)
endfunction()

oblong_add_package_test(
  BuildsAndRunsAnOutsideProject ${CMAKE_CTEST_COMMAND} --build-and-test
  ${PROJECT_SOURCE_DIR}/examples ${CMAKE_CURRENT_BINARY_DIR}/outside --build-generator
  ${CMAKE_GENERATOR} --build-options -Doblong_ROOT=${prefix}
  -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} --test-command project_onto_basis)

oblong_add_package_test(
  RefusesAnotherKokkos ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_SOURCE_DIR}/other_kokkos -B
  ${CMAKE_CURRENT_BINARY_DIR}/other_kokkos -Doblong_ROOT=${prefix})
set_tests_properties(
  Package.RefusesAnotherKokkos
  PROPERTIES PASS_REGULAR_EXPRESSION
             "Error.*built with Kokkos ${OBLONG_KOKKOS_VERSION}.*4\\.0\\.1[ \n]+\\(OPENMP[ \n]+ZEN3\\)")

if(OBLONG_ENABLE_PERF_TESTS)
  oblong_add_package_test(RunsTheBenchmark ${prefix}/${CMAKE_INSTALL_BINDIR}/oblong_bench --m 9 --n
                          8 --k 7)
endif()

foreach(message "(C7508) Potential Performance Loss: 'setmaxnreg' ignored to maintain compatibility"
                "(C7510) Potential Performance Loss: wgmma.mma_async instructions are serialized")
  string(REGEX MATCH "C[0-9]+" code "${message}")
  add_test(NAME Build.FailsOnPtxas${code}
           COMMAND sh ${PROJECT_SOURCE_DIR}/cmake/compile_kernels.sh echo "${message}")
  set_tests_properties(Build.FailsOnPtxas${code} PROPERTIES WILL_FAIL ON)
endforeach()
