# Compiles the kernels on tensor cores into a target, as far as Kokkos's architecture has them.
include(${CMAKE_CURRENT_LIST_DIR}/probe.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/usage.cmake)

set(oblong_replaced_flags "^(-arch=sm_[0-9]+[a-z]?|--relocatable-device-code=true|-rdc=true)$")

# nvcc_wrapper refuses a second architecture, so these objects take Kokkos's usage requirements by
# hand, with that flag replaced. They also drop relocatable device code; see
# src/arch/whole_program.hpp.
function(oblong_add_objects_for target name architecture_flag inlining)
  add_library(${name} OBJECT ${ARGN})
  # As generator expressions, these include what Kokkos's own dependencies ask for, such as OpenMP.
  set(kokkos "TARGET_PROPERTY:Kokkos::kokkos,INTERFACE")
  target_compile_options(
    ${name} PRIVATE "$<FILTER:$<${kokkos}_COMPILE_OPTIONS>,EXCLUDE,${oblong_replaced_flags}>"
                    ${architecture_flag})
  target_compile_definitions(${name} PRIVATE $<${kokkos}_COMPILE_DEFINITIONS>
                                             OBLONG_HAS_TENSOR_CORES)
  target_compile_features(${name} PRIVATE cxx_std_17 $<${kokkos}_COMPILE_FEATURES>)
  target_include_directories(${name} SYSTEM PRIVATE $<${kokkos}_INCLUDE_DIRECTORIES>)
  target_include_directories(${name} PRIVATE ${OBLONG_INTERNAL_INCLUDES})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)

  # Wraps Kokkos's own launcher, which must stand right before the compiler.
  oblong_kokkos_launcher(launcher)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_kernels.sh)
  set_property(TARGET ${name} PROPERTY RULE_LAUNCH_COMPILE
                                       "sh \"${script}\" \"--nvcc-flags=${inlining}\" ${launcher}")
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# oblong_probe, on the command that oblong_add_objects_for would give those flags.
function(oblong_probe_nvcc result architecture_flag inlining)
  oblong_usage(options COMPILE COMPILE_OPTIONS ${OBLONG_KOKKOS_CORE})
  list(FILTER options EXCLUDE REGEX "${oblong_replaced_flags}")
  list(TRANSFORM options REPLACE "^SHELL:" "")
  list(JOIN options " " options)
  separate_arguments(options NATIVE_COMMAND "${options}")
  oblong_probe(
    compiles
    THROUGH sh ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_kernels.sh "--nvcc-flags=${inlining}"
    FLAGS -DKOKKOS_DEPENDENCE ${options} ${architecture_flag})
  set(${result} ${compiles} PARENT_SCOPE)
  set(${result}_OUTPUT "${compiles_OUTPUT}" PARENT_SCOPE)
endfunction()

# Sets `result` to the flags that make this nvcc inline a large kernel, or to nothing. Without them
# it leaves the body as a function for Kokkos to call, and ptxas needs wgmma's kernels in one piece.
function(oblong_find_inlining result architecture_flag)
  # CUDA 12.2 and 12.6 lack the first, but their optimiser takes a larger budget.
  foreach(inlining "-Xcicc -aggressive-inline" "-Xcicc --Xopt -Xcicc -inline-budget=40000")
    oblong_probe_nvcc(accepted ${architecture_flag} "${inlining}")
    if(accepted)
      message(STATUS "oblong: inlining the tensor-core kernels with ${inlining}")
      set(${result} "${inlining}" PARENT_SCOPE)
      return()
    endif()
    message(STATUS "oblong: nvcc refuses ${inlining}, so it is left out")
  endforeach()
  set(${result} "" PARENT_SCOPE)

  # An nvcc that compiles nothing must not pass for one that lacks these flags.
  oblong_probe_nvcc(accepted ${architecture_flag} "")
  if(NOT accepted)
    message(FATAL_ERROR "nvcc cannot compile an empty program with ${architecture_flag}:\n"
                        "${accepted_OUTPUT}")
  endif()
endfunction()

# MMA names the sources that need compute capability 8.0, and WGMMA those that need sm_90a.
function(oblong_add_tensor_core_objects target)
  cmake_parse_arguments(PARSE_ARGV 1 sources "" "" "MMA;WGMMA")
  set(capability 0)
  if("CUDA" IN_LIST OBLONG_KOKKOS_DEVICES)
    get_target_property(options ${OBLONG_KOKKOS_CORE} INTERFACE_COMPILE_OPTIONS)
    if(";${options};" MATCHES "[:;](-arch=sm_([0-9]+)[a-z]?)[>;]")
      set(flag ${CMAKE_MATCH_1})
      set(capability ${CMAKE_MATCH_2})
    endif()
  endif()
  if(capability LESS 80)
    set(reason "Kokkos does not pass -arch=sm_80 or newer to nvcc")
    if(OBLONG_FORCE_AMPERE)
      message(FATAL_ERROR "OBLONG_FORCE_AMPERE is on, but ${reason}")
    elseif("CUDA" IN_LIST OBLONG_KOKKOS_DEVICES)
      message(STATUS "oblong: ${reason}, so only the portable kernels are built")
    endif()
    return()
  endif()

  if(OBLONG_FORCE_AMPERE)
    set(flag -gencode=arch=compute_80,code=sm_${capability})
  endif()
  oblong_find_inlining(inlining ${flag})
  oblong_add_objects_for(${target} oblong_mma ${flag} "${inlining}" ${sources_MMA})
  target_compile_definitions(${target} PRIVATE OBLONG_HAS_TENSOR_CORES)
  if(NOT capability EQUAL 90 OR OBLONG_FORCE_AMPERE)
    return()
  endif()

  if(NOT inlining)
    message(STATUS "oblong: nvcc cannot inline the wgmma kernels, so Hopper gets Ampere's")
    return()
  endif()
  set(flag -gencode=arch=compute_90a,code=sm_90a)
  oblong_probe_nvcc(accepted ${flag} "${inlining}")
  if(NOT accepted)
    message(STATUS "oblong: nvcc refuses ${flag}, so Hopper gets Ampere's kernels")
    return()
  endif()
  oblong_add_objects_for(${target} oblong_wgmma ${flag} "${inlining}" ${sources_WGMMA})
  target_compile_definitions(oblong_wgmma PRIVATE OBLONG_FOR_SM_90A OBLONG_HAS_WGMMA)
  target_compile_definitions(oblong_mma PRIVATE OBLONG_HAS_WGMMA)
  target_compile_definitions(${target} PRIVATE OBLONG_HAS_WGMMA)
endfunction()
