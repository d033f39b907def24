# Also a project of its own: cmake -S examples -B build -Doblong_ROOT=<oblong's prefix>
cmake_minimum_required(VERSION 3.22)
project(oblong_examples CXX)

if(NOT TARGET oblong::oblong)
  find_package(oblong REQUIRED)
endif()

add_executable(project_onto_basis project_onto_basis.cpp)
target_link_libraries(project_onto_basis PRIVATE oblong::oblong)

add_executable(spectral_gradient spectral_gradient.cpp)
target_link_libraries(spectral_gradient PRIVATE oblong::oblong)

add_executable(block_orthogonalisation block_orthogonalisation.cpp)
target_link_libraries(block_orthogonalisation PRIVATE oblong::oblong)

if(TARGET oblong::mpi)
  add_executable(block_orthogonalisation_mpi block_orthogonalisation.cpp)
  target_link_libraries(block_orthogonalisation_mpi PRIVATE oblong::mpi)
  target_compile_definitions(block_orthogonalisation_mpi PRIVATE ACROSS_RANKS)
endif()

enable_testing()
add_test(NAME Example.BlockOrthogonalisation COMMAND block_orthogonalisation 20001 5 6)
# The fourth block of 6 columns cannot be orthogonal to the others in 20 rows.
add_test(NAME Example.BlockOrthogonalisationAfterABreakdown COMMAND block_orthogonalisation 20 5 6)
add_test(NAME Example.ProjectOntoBasis COMMAND project_onto_basis)
add_test(NAME Example.SpectralGradient COMMAND spectral_gradient 5 7)
