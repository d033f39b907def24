# Also a project of its own: cmake -S examples -B build -Doblong_ROOT=<oblong's prefix>
cmake_minimum_required(VERSION 3.22)
project(oblong_examples CXX)

if(NOT TARGET oblong::oblong)
  find_package(oblong REQUIRED)
endif()

add_executable(project_onto_basis project_onto_basis.cpp)
target_link_libraries(project_onto_basis PRIVATE oblong::oblong)

enable_testing()
add_test(NAME Example.ProjectOntoBasis COMMAND project_onto_basis)
