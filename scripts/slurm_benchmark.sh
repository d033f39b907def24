#!/bin/bash
#SBATCH --job-name=oblong_bench
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gres=gpu:4
#SBATCH --cpus-per-task=2
#SBATCH --mem=32G
#SBATCH --exclusive
#SBATCH --time=00:20:00
#SBATCH --output=oblong-%j.log
#
# Benchmarks every GPU of a job, and the distributed product on 1, 2, 4 ... all of them. Saves
# oblong-<job>.csv and oblong-<job>.html. sbatch's options override the lines above:
#
#   sbatch --account=mine --nodes=16 scripts/slurm_benchmark.sh [arguments of oblong_bench]
#
# It runs the oblong_bench on the PATH, or the one in OBLONG_BENCH, which must be built with MPI. It
# passes --csv and --report itself.
#
# GPUs are asked for with --gres, since --gpus-per-node needs Slurm's select/cons_tres. A rank's
# second CPU is for the threads of the GPU's driver and of MPI.
set -euo pipefail

bench=$(command -v "${OBLONG_BENCH:-oblong_bench}") || {
  echo "There is no ${OBLONG_BENCH:-oblong_bench}. Run spack load oblong, or set OBLONG_BENCH." >&2
  exit 2
}
(($# > 0)) || set -- --suite headline,solvers,weak_scaling

# srun does not inherit --cpus-per-task in every version of Slurm.
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1} OMP_PROC_BIND=spread OMP_PLACES=threads
name=oblong-${SLURM_JOB_ID:?submit this script with sbatch}
srun --cpus-per-task="$OMP_NUM_THREADS" "$bench" "$@" --csv "$name.csv" --report "$name.html"
