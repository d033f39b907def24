#!/usr/bin/env bash
# Builds oblong and runs its tests. Arguments go to CMake.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages git pkg-config libgtest-dev libblas-test
build_oblong all -DOBLONG_ENABLE_UNIT_TESTS=ON "$@"
ctest --test-dir "$build_dir" --output-on-failure --no-tests=error
