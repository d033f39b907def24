# Builds oblong with mocks of CUDA's toolkits, and reads the commands that they were given.
function(oblong_add_toolchain_test name cuda architecture refused_flags)
  add_test(NAME Toolchain.${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/build_with_mock.sh
                                          ${CMAKE_CURRENT_BINARY_DIR}/${name} ${architecture} ${ARGN})
  set(environment CMAKE=${CMAKE_COMMAND} SOURCE=${PROJECT_SOURCE_DIR} CXX=${CMAKE_CXX_COMPILER}
                  MOCK_CUDA=${cuda} MOCK_REFUSES=${refused_flags})
  set_tests_properties(Toolchain.${name} PROPERTIES ENVIRONMENT "${environment}")
endfunction()

set(built "^The build succeeded")
set(no_wgmma "!ran with.*(_wgmma.cpp|OBLONG_HAS_WGMMA)")
set(hopper "code=sm_90a .*/blocked_wgmma.cpp")

oblong_add_toolchain_test(RefusesAnOldCuda 12.1 sm_90 "" "!${built}"
                          "needs CUDA 12.2 or later, but this build uses CUDA 12.1")
oblong_add_toolchain_test(
  InlinesAggressively 13.0 sm_90 "" ${built} "${hopper} +-Xcicc -aggressive-inline$"
  "-arch=sm_90 .*/dmma/blocked.cpp +-Xcicc -aggressive-inline$" "-mavx512f.*/main_loops.cpp" "!refuses"
  "^cxx=/mock/nvcc_wrapper$" "^Cflags: .*-arch=sm_90")
oblong_add_toolchain_test(
  InlinesByBudgetOnTheOldestCuda 12.2 sm_90 -aggressive-inline ${built}
  "nvcc refuses -Xcicc -aggressive-inline" "${hopper} +-Xcicc --Xopt -Xcicc -inline-budget=")
oblong_add_toolchain_test(TakesAmperesKernelsWithoutInlining 12.10 sm_90 -Xcicc ${built} ${no_wgmma}
                          "Hopper gets Ampere's" "ran with.*/blocked_hmma.cpp")
oblong_add_toolchain_test(
  LeavesOutOtherRefusedFlags 12.6 sm_90 "compute_90a -mavx512f -ffp-contract" ${built} ${no_wgmma}
  "Hopper gets Ampere's" "baseline vectors only" "refuses -ffp-contract" "!OBLONG_HAS_AVX")
oblong_add_toolchain_test(ReadsAnArchitectureWithASuffix 12.9 sm_90a "" ${built} ${hopper}
                          "-arch=sm_90a .*/dmma/blocked.cpp" "!-arch=sm_.*/blocked_wgmma.cpp")
oblong_add_toolchain_test(ReadsAnArchitectureOfThreeDigits 12.9 sm_120 "" ${built} ${no_wgmma}
                          "-arch=sm_120 .*/dmma/blocked.cpp")
oblong_add_toolchain_test(ShowsWhyNvccCompilesNothing 12.2 sm_100 sm_100 "!${built}"
                          "cannot compile an empty program" "invalid option: sm_100")
