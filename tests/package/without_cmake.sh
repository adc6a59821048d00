#!/usr/bin/env bash
# Builds a user's program through pkg-config, from a prefix that was moved, and against the single header alone.
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"

# install_and_move NAME FLAG...
install_and_move() {
  cmake -S "$root" -B "$work/library" -G Ninja -DCMAKE_CXX_COMPILER="$compiler" "${@:2}" >/dev/null
  cmake --install "$work/library" --prefix "$work/first" >/dev/null
  mv "$work/first" "$work/$1"
  export PKG_CONFIG_PATH=$work/$1/share/pkgconfig
  read -ra flags < <(pkg-config --cflags polymul)
}
# expand TEXT: prints it as the preprocessor leaves it, after the installed header.
expand() { printf '#include <polymul/polymul.hpp>\n%s\n' "$1" | "$compiler" -std=c++20 "${flags[@]}" -E -P -x c++ - | tail -n 1; }

install_and_move plain
read -r major minor patch xsimd whole < <(expand "POLYMUL_VERSION_MAJOR POLYMUL_VERSION_MINOR POLYMUL_VERSION_PATCH POLYMUL_XSIMD POLYMUL_VERSION")
[[ $(pkg-config --modversion polymul) == "$major.$minor.$patch" ]] || fail "pkg-config's version is not the header's"
grep -qF "PACKAGE_VERSION \"$major.$minor.$patch\"" "$work/plain/share/cmake/polymul/polymul-config-version.cmake" ||
  fail "CMake's version is not the header's"
grep -qF "\"version\": \"$major.$minor.$patch\"" "$root/packaging/vcpkg/polymul/vcpkg.json" || fail "vcpkg's version is not the header's"
((whole == major * 10000 + minor * 100 + patch)) || fail "POLYMUL_VERSION is $whole"
[[ $xsimd == POLYMUL_XSIMD ]] || fail "xsimd is on by default"
"$compiler" -std=c++20 "${flags[@]}" "$here/main.cpp" -o "$work/user"
"$work/user"

install_and_move with-xsimd -DPOLYMUL_XSIMD=ON -DCMAKE_INSTALL_INCLUDEDIR=other/headers
[[ $(expand POLYMUL_XSIMD) == 1 ]] || fail "pkg-config does not turn xsimd on"

mkdir -p "$work/vendored/polymul"
"$root/scripts/single-header" schemes/saber.hpp >"$work/vendored/polymul/polymul.hpp"
{ cat "$here/main.cpp" && echo "using Extra = polymul::saber::Rq;"; } |
  "$compiler" -std=c++20 -Wall -Wextra -Wconversion -Werror -I"$work/vendored" -x c++ - -o "$work/user"
"$work/user"
! grep -n '^#include <polymul' "$work/vendored/polymul/polymul.hpp" || fail "the single header needs others"

mapfile -t all < <(cd "$root/include/polymul" && ls -- *.hpp schemes/*.hpp)
"$root/scripts/single-header" "${all[@]}" >/dev/null || fail "not every public header can join the single one"
[[ $("$root/scripts/single-header" missing.hpp 2>&1) == *'there is no header "missing.hpp"'* ]] ||
  fail "a missing header is not refused"
