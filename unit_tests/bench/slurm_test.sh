#!/bin/bash
# slurm_test.sh SCRIPT: submits the script to a mock of a cluster that gives GPUs only through --gres,
# and no CPUs or memory that a job does not ask for.
set -euo pipefail
script=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cat > sbatch <<'MOCK'
#!/bin/bash
declare -A asked
options=()
while [[ $1 == --* ]]; do options+=("$1") && shift; done
# As in Slurm, directives end at the first command, and the command line overrides them.
mapfile -t directives < <(sed -n '/^[^#]/q; s/^#SBATCH //p' "$1")
for option in "${directives[@]}" "${options[@]}"; do
  [[ $option != --gpus* ]] || { echo "sbatch: $option needs select/cons_tres" >&2 && exit 1; }
  asked[${option%%=*}]=${option#*=}
done
echo "job: ${asked[--ntasks-per-node]} ranks, ${asked[--gres]}, ${asked[--mem]}"
SLURM_JOB_ID=7 SLURM_CPUS_PER_TASK=${asked[--cpus-per-task]} exec bash "$@"
MOCK
cat > srun <<'MOCK'
#!/bin/bash
while [[ $1 == --* ]]; do echo "step: $1" && shift; done
exec "$@"
MOCK
cat > oblong_bench <<'MOCK'
#!/bin/bash
echo "$OMP_NUM_THREADS threads: $*"
exit "${STATUS:-0}"
MOCK
chmod +x sbatch srun oblong_bench
PATH=$work:$PATH
unset OBLONG_BENCH

diff - <(sbatch "$script") <<'WANTED'
job: 4 ranks, gpu:4, 32G
step: --cpus-per-task=2
2 threads: --suite headline,solvers,weak_scaling --csv oblong-7.csv --report oblong-7.html
WANTED
diff - <(sbatch --gres=none --cpus-per-task=16 --mem=0 "$script" --shapes a.csv b.csv) <<'WANTED'
job: 4 ranks, none, 0
step: --cpus-per-task=16
16 threads: --shapes a.csv b.csv --csv oblong-7.csv --report oblong-7.html
WANTED
STATUS=3 sbatch "$script" > /dev/null && status=0 || status=$?
((status == 3))
