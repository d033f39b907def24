#!/bin/sh
# The steps of the packaging tests. CMAKE, SOURCE, WORK and CXX come from the environment.
set -eu

# Takes a build folder and a prefix. Installs elsewhere and then moves the result there.
install_and_move() {
  rm -rf "$2" "$2.first"
  "$CMAKE" --install "$1" --prefix "$2.first"
  mv "$2.first" "$2"
}

# Takes a name, a CMake sample, what the program must print, and CMake's arguments. Builds and runs
# app/ in $WORK/<name>, where the samples find oblong's source as a folder and as a git URL.
link_app() {
  project=$WORK/$1 sample=$2 expected=$3
  shift 3
  copy=$project/external/oblong
  rm -rf "$project"
  mkdir -p "$copy"
  cp "$SOURCE"/unit_tests/packaging/app/* "$project"
  (cd "$SOURCE" && cp -R CMakeLists.txt LICENSE cmake include src "$copy")
  if grep -q FetchContent "$sample"; then
    git -C "$copy" init --quiet
    git -C "$copy" checkout --quiet -b main
    git -C "$copy" add .
    git -C "$copy" -c user.name=test -c user.email=test -c commit.gpgsign=false commit --quiet -m copy
  fi
  "$CMAKE" -S "$project" -B "$project/build" --no-warn-unused-cli "-DSAMPLE=$sample" \
    "-DOBLONG_URL=file://$copy" "$@"
  "$CMAKE" --build "$project/build" --parallel 2
  "$project/build/app" >"$project/output"
  cat "$project/output"
  grep -q "$expected" "$project/output"
}

# Takes a name, a Makefile, a folder of pkg-config files, what the program must print, and the make
# command. Builds and runs app/ in $WORK/<name>.
make_app() {
  project=$WORK/$1 makefile=$2 expected=$4
  export PKG_CONFIG_PATH="$3"
  shift 4
  rm -rf "$project"
  mkdir -p "$project"
  cp "$SOURCE/unit_tests/packaging/app/app.cpp" "$project"
  "$@" -C "$project" -f "$makefile"
  "$project/app" >"$project/output"
  cat "$project/output"
  grep -q "$expected" "$project/output"
}

# Takes cpack, a build folder and the folder of programs.
run_from_archive() {
  rm -rf "$WORK/archive"
  mkdir -p "$WORK/archive/elsewhere"
  "$1" --config "$2/CPackConfig.cmake" -B "$WORK/archive"
  rm -r "$WORK/archive/_CPack_Packages"
  cd "$WORK/archive/elsewhere"
  "$CMAKE" -E tar xf ../oblong-*.tar.gz
  mv oblong-* unpacked
  "unpacked/$3/oblong_bench" --m 9 --n 8 --k 7 --report report.html
  grep -q 9x8x7 report.html
}

"$@"
