# shellcheck shell=bash
# Shared by the scripts: moves to the project's root, and installs what is missing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# One compiler takes up to about 1.5 GB, so more jobs than this help little and can exhaust memory.
jobs=$(nproc)
((jobs <= 8)) || jobs=8
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}

# shellcheck disable=SC2034 # for the scripts that source this one
arm_compilers=(g++-aarch64-linux-gnu gcc-arm-none-eabi libnewlib-arm-none-eabi libstdc++-arm-none-eabi-newlib)
# shellcheck disable=SC2034 # what polymul_plan needs
command_libraries=(libfmt-dev libcli11-dev nlohmann-json3-dev)
# Each recorded routine is megabytes long, and would otherwise get fresh pages from the system.
export MALLOC_MMAP_THRESHOLD_=33554432 MALLOC_TRIM_THRESHOLD_=1073741824

# shellcheck disable=SC2034 # what tools/arm_model needs
arm_model_packages=(python3 python3-unicorn python3-pyelftools llvm-19 binutils binutils-arm-none-eabi qemu-system-arm)

# need PACKAGE...: installs those of the Debian packages that are missing.
need() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. Make sure that you have: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { echo "Installing needs root, and there is no sudo." >&2; exit 1; }
    as_root=(sudo)
  fi
  # Scripts that run side by side take turns.
  {
    flock 9
    "${as_root[@]}" apt-get update -qq 9<&-
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null 9<&-
  } 9</var/lib/dpkg
}

# build PRESET [TARGET...]: configures and builds a preset of CMakePresets.json.
build() {
  cmake --preset "$1" --log-level=WARNING >/dev/null
  cmake --build "build/$1" -j "$jobs" ${2:+--target "${@:2}"}
}

# build_with_peers --avx2-only | "" TARGET...: builds the peers, and then benchmarks that may link them.
build_with_peers() {
  local features=() flags=-O2 peers=${CARGO_TARGET_DIR:-$PWD/build/peers}
  if [[ $1 == --avx2-only ]]; then features=(--no-default-features) flags+=" -DPOLYMUL_NO_AVX512"; fi
  command -v cargo >/dev/null || { echo "The peers are Rust packages: install a current cargo first." >&2; exit 1; }
  # One of the peers generates its bindings with the newest libclang that it finds, and 22 is too new for it.
  need g++ clang-14 cmake ninja-build libbenchmark-dev "${command_libraries[@]}" libxsimd-dev libntl-dev libflint-dev libgmp-dev libssl-dev
  LIBCLANG_PATH=/usr/lib/llvm-14/lib CLANG_PATH=/usr/bin/clang-14 \
    cargo build --release --quiet "${features[@]}" --manifest-path benchmarks/peers/Cargo.toml --target-dir "$peers"
  cmake --preset benchmarks -DCMAKE_CXX_FLAGS="$flags" -DPOLYMUL_PEERS="$peers/release/libpolymul_peers.a" >/dev/null
  # Not `build`, which would put back the preset's flags.
  cmake --build build/benchmarks -j "$jobs" --target "${@:2}"
}
