# shellcheck shell=bash
# Shared by the scripts in this folder: packages, the choice of Kokkos, and the build.

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { echo "oblong: $*" >&2; }

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "this is no Debian system, so nothing is installed. The build needs the likes of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  say "installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  # One unreachable source fails the update, yet the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    say "that failed. Going on, in case CMake finds them elsewhere."
}

# Prints the folder of KokkosConfig.cmake under a prefix, or nothing.
kokkos_config_dir() {
  local folder
  for folder in "$1" "$1"/lib{,64,/*}/cmake/Kokkos; do
    if [[ -f $folder/KokkosConfig.cmake ]]; then
      (cd "$folder" && pwd)
      return
    fi
  done
}

# Takes the back ends of Kokkos, as words.
warn_of_unused_gpu() {
  local gpu spec
  if gpu=$(nvidia-smi -L 2>/dev/null) && [[ $gpu == GPU* && $1 != *CUDA* ]]; then
    gpu=${gpu%% (UUID*}
    spec="+cuda +wrapper cuda_arch=<90 for an H100>"
  elif [[ -e /dev/kfd && $1 != *HIP* ]]; then
    gpu="AMD"
    spec="+rocm amdgpu_target=<gfx90a for an MI250>"
  else
    return 0
  fi
  say "this machine has a GPU ($gpu) that this Kokkos cannot use, so only the CPU runs."
  say "for one that can, load your cluster's Kokkos module or run: spack install kokkos $spec"
  say "then set Kokkos_ROOT to its prefix and run this again. See docs/back_ends.md."
}

# Takes a target and CMake arguments. Configures, builds, and sets build_dir.
build_oblong() {
  local packages=(g++ make cmake libbenchmark-dev libcli11-dev libfccp-dev) kokkos=() name=debian
  if [[ -n ${Kokkos_ROOT:-} ]]; then
    local config
    config=$(kokkos_config_dir "$Kokkos_ROOT")
    # CMake would quietly take the distribution's Kokkos instead.
    if [[ -z $config ]]; then
      say "Kokkos_ROOT is $Kokkos_ROOT, which holds no lib/cmake/Kokkos/KokkosConfig.cmake"
      exit 2
    fi
    kokkos=("-DKokkos_DIR=$config")
    name=$(basename "$Kokkos_ROOT")-$(cksum <<<"$config" | cut -d' ' -f1)
  else
    packages+=(libtrilinos-kokkos-dev libtrilinos-kokkos-kernels-dev libblas-dev liblapack-dev
      libopenblas-openmp-dev libopenmpi-dev openmpi-bin)
  fi
  install_packages "${packages[@]}"

  # A folder for each Kokkos, since CMake's cache remembers the first.
  build_dir=${OBLONG_BUILD_DIR:-$source_dir/build/$name}
  local target=$1
  shift
  mkdir -p "$build_dir"
  cmake -S "$source_dir" -B "$build_dir" -DOBLONG_ENABLE_PERF_TESTS=ON "${kokkos[@]}" "$@" |
    tee "$build_dir/configure.log" >&2
  cmake --build "$build_dir" --target "$target" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
  warn_of_unused_gpu "$(grep 'oblong: using Kokkos' "$build_dir/configure.log")"
}
