include(${CMAKE_CURRENT_LIST_DIR}/probe.cmake)

# Compiles sources into a target once for each instruction set that a processor of the target's
# family may have. One is picked at run time.
#
# These objects know no Kokkos, so no GPU compiler reads them and no architecture of Kokkos's
# applies.
function(oblong_add_simd_objects target)
  if(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|.*Clang|IntelLLVM)$" OR MSVC)
    message(STATUS "oblong: this compiler has no vector types, so CPUs get the portable kernels")
    return()
  endif()
  target_compile_definitions(${target} PRIVATE OBLONG_HAS_SIMD)
  set(common "")
  if(CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    oblong_append_if_accepted(common --host-only)
  endif()
  oblong_append_if_accepted(common -ffp-contract=fast)

  set(sets baseline)
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 -mavx512f -mfma)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    oblong_probe(has_avx FLAGS ${common} ${flags_avx2} ${flags_avx512})
    if(has_avx)
      target_compile_definitions(${target} PRIVATE OBLONG_HAS_AVX)
      list(APPEND sets avx2 avx512)
    else()
      message(STATUS "oblong: the compiler refuses -mavx2, -mavx512f or -mfma, so ${target} gets "
                     "the baseline vectors only")
    endif()
  endif()

  foreach(set IN LISTS sets)
    set(objects ${target}_${set})
    add_library(${objects} OBJECT ${ARGN})
    target_compile_features(${objects} PRIVATE cxx_std_17)
    target_compile_definitions(${objects} PRIVATE OBLONG_SIMD=${set})
    target_compile_options(${objects} PRIVATE ${flags_${set}} ${common})
    target_include_directories(${objects} PRIVATE ${OBLONG_INTERNAL_INCLUDES})
    set_target_properties(${objects} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()
