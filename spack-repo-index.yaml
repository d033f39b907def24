# Lets `spack repo add` take this project's git URL.
repo_index:
  paths:
    - spack/spack_repo/oblong
