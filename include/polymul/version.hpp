// The library's version. CMake and pkg-config take theirs from here.
#pragma once

// NOLINTBEGIN(modernize-macro-to-enum): they are for #if
#define POLYMUL_VERSION_MAJOR 1
#define POLYMUL_VERSION_MINOR 0
#define POLYMUL_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)

/// 10203 would be version 1.2.3.
#define POLYMUL_VERSION (POLYMUL_VERSION_MAJOR * 10000 + POLYMUL_VERSION_MINOR * 100 + POLYMUL_VERSION_PATCH)
