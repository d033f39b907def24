# A simulation that gets oblong by the manual's sample in the file SAMPLE.
cmake_minimum_required(VERSION 3.22)
project(app CXX)
add_executable(app app.cpp)

function(describe_settings result)
  get_cmake_property(names CACHE_VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE_(CXX|BUILD|EXE)_|BUILD_|CPACK_)")
  list(FILTER names EXCLUDE REGEX "_AR$|_RANLIB$")
  list(APPEND names CMAKE_CXX_STANDARD CMAKE_CXX_EXTENSIONS CMAKE_POSITION_INDEPENDENT_CODE)
  get_directory_property(settings COMPILE_OPTIONS)
  foreach(name IN LISTS names)
    string(APPEND settings " ${name}=${${name}}")
  endforeach()
  set(${result} "${settings}" PARENT_SCOPE)
endfunction()

describe_settings(before)
include(${SAMPLE})
describe_settings(after)
# Only for an oblong that is built here: finding Kokkos 3.4 sets CMAKE_CXX_EXTENSIONS by itself.
if(TARGET oblong AND NOT before STREQUAL after)
  message(FATAL_ERROR "oblong changed this project's settings from\n${before}\nto\n${after}")
endif()

get_target_property(libraries app LINK_LIBRARIES)
if("oblong::mpi" IN_LIST libraries)
  target_compile_definitions(app PRIVATE WITH_MPI)
endif()
