# Tries flags on the command that the build will run. try_compile would miss Kokkos's launcher, which
# swaps the compiler for nvcc. Nothing is cached, since a module can change nvcc under one name.
include_guard(GLOBAL)

# Sets `result` to the text that Kokkos puts before each compiler command, or to nothing.
function(oblong_kokkos_launcher result)
  get_property(launcher DIRECTORY PROPERTY RULE_LAUNCH_COMPILE)
  if(NOT launcher)
    get_property(launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
  endif()
  set(${result} "${launcher}" PARENT_SCOPE)
endfunction()

# Sets `result` to the launcher and the compiler, as a list.
function(oblong_compiler_command result)
  oblong_kokkos_launcher(launcher)
  separate_arguments(command NATIVE_COMMAND
                     "${launcher} \"${CMAKE_CXX_COMPILER}\" ${CMAKE_CXX_COMPILER_ARG1}")
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

# Sets `result` to whether an empty program compiles with the build's flags and FLAGS, and
# `result`_OUTPUT to what the compiler said. THROUGH is a command that runs the compiler's.
function(oblong_probe result)
  cmake_parse_arguments(PARSE_ARGV 1 probe "" "" "THROUGH;FLAGS")
  oblong_compiler_command(compiler)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${type}}")
  if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILE_OPTIONS_TARGET)
    list(APPEND flags ${CMAKE_CXX_COMPILE_OPTIONS_TARGET}${CMAKE_CXX_COMPILER_TARGET})
  endif()
  if(CMAKE_SYSROOT AND CMAKE_CXX_COMPILE_OPTIONS_SYSROOT)
    list(APPEND flags ${CMAKE_CXX_COMPILE_OPTIONS_SYSROOT}${CMAKE_SYSROOT})
  endif()

  set(folder ${PROJECT_BINARY_DIR}/CMakeFiles/oblong_probe)
  file(WRITE ${folder}/probe.cpp "int main() { return 0; }\n")
  execute_process(
    COMMAND ${probe_THROUGH} ${compiler} ${flags} ${probe_FLAGS} -o probe.o -c probe.cpp
    WORKING_DIRECTORY ${folder}
    RESULT_VARIABLE status
    OUTPUT_VARIABLE output
    ERROR_VARIABLE output)
  string(COMPARE EQUAL "${status}" 0 compiles)
  set(${result} ${compiles} PARENT_SCOPE)
  set(${result}_OUTPUT "${output}" PARENT_SCOPE)
endfunction()

# Appends a flag to the list named `flags` if the compiler takes it together with them.
function(oblong_append_if_accepted flags flag)
  oblong_probe(accepted FLAGS ${${flags}} ${flag})
  if(accepted)
    set(${flags} ${${flags}} ${flag} PARENT_SCOPE)
  else()
    message(STATUS "oblong: the compiler refuses ${flag}, so it is left out")
  endif()
endfunction()
