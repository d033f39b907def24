#!/usr/bin/env bash
# Builds oblong_bench and runs it. Arguments go to oblong_bench.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build_oblong oblong_bench
exec "$build_dir/perf_tests/oblong_bench" "$@"
