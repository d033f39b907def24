// What mpiexec, srun and their like tell a process before MPI starts, or where it never does.
#pragma once

#include <cstdlib>
#include <cstring>
#include <string>

namespace oblong::detail {

/// The variable that holds this process's rank, or nothing.
inline std::string rank_variable() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "MV2_COMM_WORLD_RANK",
                           "PALS_RANKID", "ALPS_APP_PE", "FLUX_TASK_RANK", "SLURM_PROCID"}) {
    const char* rank = std::getenv(name);
    if (rank != nullptr && *rank != '\0' && rank[std::strspn(rank, "0123456789")] == '\0')
      return name;
  }
  return "";
}

/// Empty unless a launcher set one.
inline std::string launcher_rank() {
  const char* rank = std::getenv(rank_variable().c_str());
  return rank == nullptr ? "" : rank;
}

/// Whether there may be other ranks. Slurm gives a rank to a job's shell too.
inline bool is_launched() {
  const std::string variable = rank_variable();
  if (variable != "SLURM_PROCID") return !variable.empty();
  const char* tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return tasks != nullptr && std::atoi(tasks) > 1;
}

}  // namespace oblong::detail
