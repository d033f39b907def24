# Compiles the kernels on tensor cores into a target, as far as Kokkos's architecture has them.
#
# nvcc_wrapper refuses a second architecture, so these objects take Kokkos's usage requirements by
# hand, with that flag replaced. They also drop relocatable device code; see
# src/arch/whole_program.hpp.
function(oblong_add_objects_for target name architecture_flag)
  add_library(${name} OBJECT ${ARGN})
  # As generator expressions, these include what Kokkos's own dependencies ask for, such as OpenMP.
  set(kokkos "TARGET_PROPERTY:Kokkos::kokkos,INTERFACE")
  set(replaced "^(-arch=sm_[0-9]+|--relocatable-device-code=true|-rdc=true)$")
  target_compile_options(
    ${name} PRIVATE "$<FILTER:$<${kokkos}_COMPILE_OPTIONS>,EXCLUDE,${replaced}>"
                    ${architecture_flag})
  target_compile_definitions(${name} PRIVATE $<${kokkos}_COMPILE_DEFINITIONS>
                                             OBLONG_HAS_TENSOR_CORES)
  target_compile_features(${name} PRIVATE cxx_std_17 $<${kokkos}_COMPILE_FEATURES>)
  target_include_directories(${name} SYSTEM PRIVATE $<${kokkos}_INCLUDE_DIRECTORIES>)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src
                             ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)

  # Wraps Kokkos's own launcher, which must stand right before the compiler.
  get_property(launcher DIRECTORY PROPERTY RULE_LAUNCH_COMPILE)
  if(NOT launcher)
    get_property(launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  endif()
  set_property(
    TARGET ${name}
    PROPERTY RULE_LAUNCH_COMPILE
             "sh \"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_kernels.sh\" ${launcher}")
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# MMA names the sources that need compute capability 8.0, and WGMMA those that need sm_90a.
function(oblong_add_tensor_core_objects target)
  cmake_parse_arguments(PARSE_ARGV 1 sources "" "" "MMA;WGMMA")
  set(capability 0)
  if("CUDA" IN_LIST OBLONG_KOKKOS_DEVICES)
    get_target_property(options ${OBLONG_KOKKOS_CORE} INTERFACE_COMPILE_OPTIONS)
    if(options MATCHES "[:;]-arch=sm_([0-9]+)[>;]")
      set(capability ${CMAKE_MATCH_1})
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

  set(flag -arch=sm_${capability})
  if(OBLONG_FORCE_AMPERE)
    set(flag -gencode=arch=compute_80,code=sm_${capability})
  endif()
  oblong_add_objects_for(${target} oblong_mma ${flag} ${sources_MMA})
  target_compile_definitions(${target} PRIVATE OBLONG_HAS_TENSOR_CORES)
  if(capability EQUAL 90 AND NOT OBLONG_FORCE_AMPERE)
    oblong_add_objects_for(${target} oblong_wgmma -gencode=arch=compute_90a,code=sm_90a
                           ${sources_WGMMA})
    target_compile_definitions(oblong_wgmma PRIVATE OBLONG_FOR_SM_90A)
    target_compile_definitions(${target} PRIVATE OBLONG_HAS_WGMMA)
  endif()
endfunction()
