if(NOT OBLONG_HAS_MPI)
  oblong_add_skipped_test(Mpi.Calls "this build has no MPI")
  return()
endif()

add_executable(oblong_mpi_tests mpi_test.cpp orthonormalize_test.cpp ranks.cpp)
target_include_directories(oblong_mpi_tests PRIVATE .. ${OBLONG_INTERNAL_INCLUDES})
target_link_libraries(oblong_mpi_tests PRIVATE oblong_test_matrix oblong::mpi)

foreach(ranks 1 2 3 5)
  oblong_add_mpi_test(Mpi.CallsOn${ranks}Ranks ${ranks} oblong_mpi_tests)
endforeach()
# Open MPI's ring, which it otherwise keeps for long messages.
set_property(
  TEST Mpi.CallsOn5Ranks APPEND PROPERTY ENVIRONMENT OMPI_MCA_coll_tuned_use_dynamic_rules=1
                                         OMPI_MCA_coll_tuned_allreduce_algorithm=4)

foreach(ranks 1 3)
  oblong_add_mpi_test(Example.BlockOrthogonalisationOn${ranks}Ranks ${ranks}
                      block_orthogonalisation_mpi 20001 5 6)
endforeach()
# One rank has no rows, and every block of 6 columns is dependent.
oblong_add_mpi_test(Example.BlockOrthogonalisationOnMoreRanksThanRows 3
                    block_orthogonalisation_mpi 2 5 6)
