# Compiles the tensor-core kernels into a target, if Kokkos was built for Hopper.
#
# wgmma needs sm_90a. Kokkos exports sm_90 and nvcc_wrapper refuses a second architecture, so these
# objects take Kokkos's usage requirements by hand, with that flag replaced. They also drop
# relocatable device code; see src/arch/whole_program.hpp.
function(oblong_add_hopper_objects target)
  if(NOT "CUDA" IN_LIST OBLONG_KOKKOS_DEVICES)
    return()
  endif()
  get_target_property(options ${OBLONG_KOKKOS_CORE} INTERFACE_COMPILE_OPTIONS)
  if(NOT options MATCHES "[:;]-arch=sm_90[>;]")
    message(STATUS "oblong: Kokkos does not pass -arch=sm_90 to nvcc, so the Hopper tensor-core "
                   "kernels are left out and the portable kernels will run")
    return()
  endif()

  add_library(oblong_hopper OBJECT ${ARGN})
  # As generator expressions, these include what Kokkos's own dependencies ask for, such as OpenMP.
  set(kokkos "TARGET_PROPERTY:Kokkos::kokkos,INTERFACE")
  set(replaced "^(-arch=sm_90|--relocatable-device-code=true|-rdc=true)$")
  target_compile_options(
    oblong_hopper PRIVATE "$<FILTER:$<${kokkos}_COMPILE_OPTIONS>,EXCLUDE,${replaced}>"
                          -gencode=arch=compute_90a,code=sm_90a)
  target_compile_definitions(oblong_hopper PRIVATE $<${kokkos}_COMPILE_DEFINITIONS>)
  target_compile_features(oblong_hopper PRIVATE cxx_std_17 $<${kokkos}_COMPILE_FEATURES>)
  target_include_directories(oblong_hopper SYSTEM PRIVATE $<${kokkos}_INCLUDE_DIRECTORIES>)
  target_include_directories(oblong_hopper PRIVATE ${PROJECT_SOURCE_DIR}/src
                             ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)
  set_target_properties(oblong_hopper PROPERTIES POSITION_INDEPENDENT_CODE ON)

  # Wraps Kokkos's own launcher, which must stand right before the compiler.
  get_property(launcher DIRECTORY PROPERTY RULE_LAUNCH_COMPILE)
  if(NOT launcher)
    get_property(launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  endif()
  set_property(
    TARGET oblong_hopper
    PROPERTY RULE_LAUNCH_COMPILE
             "sh \"${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compile_for_hopper.sh\" ${launcher}")

  target_compile_definitions(oblong_hopper PRIVATE OBLONG_HAS_HOPPER_KERNELS)
  target_compile_definitions(${target} PRIVATE OBLONG_HAS_HOPPER_KERNELS)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:oblong_hopper>)
endfunction()
