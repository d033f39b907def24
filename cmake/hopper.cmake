# Compiles the tensor-core kernels into a target, if Kokkos was built for Hopper.
#
# wgmma needs sm_90a. Kokkos exports sm_90 and nvcc_wrapper refuses a second architecture, so these
# objects take Kokkos's usage requirements by hand, with that flag replaced. They also drop
# relocatable device code; see src/arch/whole_program.hpp.
function(oblong_add_hopper_objects target)
  if(NOT "CUDA" IN_LIST OBLONG_KOKKOS_DEVICES)
    return()
  endif()
  set(core ${OBLONG_KOKKOS_CORE})
  get_target_property(options ${core} INTERFACE_COMPILE_OPTIONS)
  if(NOT options MATCHES "[:;]-arch=sm_90[>;]")
    message(STATUS "oblong: Kokkos does not pass -arch=sm_90 to nvcc, so the Hopper tensor-core "
                   "kernels are left out and the portable kernels will run")
    return()
  endif()

  add_library(oblong_hopper OBJECT ${ARGN})
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS)
    get_target_property(value ${core} INTERFACE_${property})
    if(value)
      string(REPLACE "-arch=sm_90" "-gencode=arch=compute_90a$<COMMA>code=sm_90a" value "${value}")
      string(REGEX REPLACE "(--relocatable-device-code|-rdc)=true" "" value "${value}")
      set_property(TARGET oblong_hopper APPEND PROPERTY ${property} "${value}")
    endif()
  endforeach()
  target_include_directories(oblong_hopper PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(oblong_hopper SYSTEM PRIVATE ${OBLONG_KOKKOS_INCLUDE_DIRS})
  set_target_properties(oblong_hopper PROPERTIES POSITION_INDEPENDENT_CODE ON)

  # Wraps Kokkos's own launcher, which must stand right before the compiler.
  get_property(launcher DIRECTORY PROPERTY RULE_LAUNCH_COMPILE)
  if(NOT launcher)
    get_property(launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  endif()
  set_property(
    TARGET oblong_hopper
    PROPERTY RULE_LAUNCH_COMPILE
             "sh \"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fail_on_slow_ptxas.sh\" ${launcher}")

  target_compile_definitions(oblong_hopper PRIVATE OBLONG_HAS_WGMMA)
  target_compile_definitions(${target} PRIVATE OBLONG_HAS_WGMMA)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:oblong_hopper>)
endfunction()
