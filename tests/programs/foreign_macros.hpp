// Macros with ordinary names, as system and toolkit headers define them. A program may include those before
// the library. The standard headers come first, since they are not all proof against these.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <cmath>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <complex.h>
#include <sys/dir.h>
#include <sys/param.h>
#include <sys/sysmacros.h>
#include <termios.h>
#include <unistd.h>

// Each expands to what cannot compile, so that no use goes unseen.
// Qt
#define emit @
#define foreach @
#define forever @
#define signals @
#define slots @
// Windows
#define max(a, b) @
#define min(a, b) @
#define ERROR @
#define IN @
#define OPTIONAL @
#define OUT @
#define far @
#define hyper @
#define interface @
#define near @
#define pascal @
#define small @
// X11
#define Above @
#define Always @
#define Below @
#define Bool @
#define Complex @
#define False @
#define None @
#define Opposite @
#define Status @
#define Success @
#define True @
#define Unsorted @
// Apple, and Unreal Engine
#define check(x) @
#define require(...) @
#define verify(...) @
#define nil @
// Curses
#define columns @
#define lines @
#define tab @
// Arduino
#define abs(x) @
#define bit(x) @
#define constrain(x, a, b) @
#define degrees(x) @
#define radians(x) @
#define round(x) @
#define sq(x) @
#define B1 @
#define B10 @
#define F(x) @
#define PI @
// AltiVec, and the names of systems under -std=gnu++20
#define pixel @
#define i386 @
#define mips @
#define sun @
