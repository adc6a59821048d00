// Turns a recorded routine into machine code. `Recorded` is any type with a constant member `routine`.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

#include <polymul/arith/secret.hpp>
#include <polymul/codelet/erasure.hpp>
#include <polymul/codelet/script.hpp>
#include <polymul/support/depth.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

template <int Bits>
using LaneOf = std::conditional_t<Bits == 16, std::int16_t, std::int32_t>;

template <class Lane, int Count, int Alignment>
struct alignas(Alignment) AlignedLanes {
  Lane lanes[static_cast<unsigned>(Count > 0 ? Count : 1)];
};

/// Forces a value at compile time, so that the routine itself never reaches the binary.
template <Int N>
inline constexpr std::ptrdiff_t fixed = N;

/// Larger tables would take seconds to compile, so they are filled on first use.
inline constexpr int max_compiled_table = 8192;

/// The constants and the addresses of one pass.
template <class Recorded, int Index>
struct PassOf {
  static constexpr const Routine& routine = Recorded::routine;
  static constexpr const Pass& pass = routine.passes.items[Index];
  static constexpr const Op* ops = routine.ops.items + pass.first_op;
  static constexpr int bits = routine.machine.bits, op_count = pass.op_count;
  static constexpr int slot_count = pass.slot_count, spills = pass.spills, hoisted = pass.hoisted;
  static constexpr int outer = pass.outer_trips(), inner = pass.inner_trips();
  using Lane = LaneOf<bits>;
  template <int Count>
  using Lanes = AlignedLanes<Lane, Count, larger(routine.machine.vector_bytes(), 32)>;

  static constexpr auto make_literals() {
    Lanes<pass.literal_count> entries{};
    routine.fill_literals(pass, entries.lanes);
    return entries;
  }

  template <bool Indices>
  static constexpr const auto& description() {
    if constexpr (Indices) {
      return pass.indices;
    } else {
      return pass.table;
    }
  }

  template <bool Indices>
  static constexpr auto make_table() {
    Lanes<description<Indices>().lanes()> entries{};
    description<Indices>().fill(entries.lanes);
    return entries;
  }

  /// Returns the entries of the pass's `IndexTable` or of its `Table`.
  template <bool Indices>
  static POLYMUL_INLINE const Lane* table() {
    constexpr int count = description<Indices>().lanes();
    if constexpr (count == 0) {
      return nullptr;
    } else if constexpr (count <= max_compiled_table) {
      static constexpr auto entries = make_table<Indices>();
      return opaque(+entries.lanes);
    } else {
      static constexpr auto copy = description<Indices>();
      static Lanes<count> entries;
      [[maybe_unused]] static const bool filled = (copy.fill(entries.lanes), true);
      return entries.lanes;
    }
  }

  static POLYMUL_INLINE const Lane* literals() {
    if constexpr (pass.literal_count == 0) {
      return nullptr;
    } else {
      static constexpr auto entries = make_literals();
      return opaque(+entries.lanes);
    }
  }

  template <int S>
  static constexpr int moving = S < pass.streams.size    ? S
                                : S == pass.streams.size ? table_stream
                                                         : index_stream;

  /// Where the streams point.
  struct Cursor {
    using Own = std::make_integer_sequence<int, pass.streams.size>;
    using Moving = std::make_integer_sequence<int, pass.streams.size + 2>;

    static constexpr bool steps = routine.machine.steps_pointers();

    char* start[stream_count];
    char* at[stream_count];

    POLYMUL_INLINE Cursor(void* const* arguments, const void* table, const void* indices,
                          const void* literals, void* spilled) {
      begin(arguments, Own());
      // Such a back end reads and writes in assembly, which the compiler does not look into.
      if constexpr (steps) __asm__ volatile("" : : "r"(arguments) : "memory");
      at[table_stream] = start[table_stream] = static_cast<char*>(const_cast<void*>(table));
      at[index_stream] = start[index_stream] = static_cast<char*>(const_cast<void*>(indices));
      at[literal_stream] = static_cast<char*>(const_cast<void*>(literals));
      at[spill_stream] = static_cast<char*>(spilled);
    }

    /// Precedes iteration (i, j).
    POLYMUL_INLINE void seek([[maybe_unused]] std::ptrdiff_t i, [[maybe_unused]] std::ptrdiff_t j) {
      if constexpr (!steps) seek(i, j, Moving());
    }
    /// Follows an iteration of the inner loop, or of the outer.
    template <bool Inside>
    POLYMUL_INLINE void advance() {
      if constexpr (steps && (Inside || outer > 1)) advance<Inside>(Moving());
    }

    template <int... S>
    POLYMUL_INLINE void begin(void* const* arguments, std::integer_sequence<int, S...> /*streams*/) {
      ((at[S] = start[S] =
            static_cast<char*>(arguments[fixed<pass.streams[S].argument>]) + fixed<pass.streams[S].offset>),
       ...);
    }
    template <int... S>
    POLYMUL_INLINE void seek(std::ptrdiff_t i, std::ptrdiff_t j,
                             std::integer_sequence<int, S...> /*streams*/) {
      ((at[moving<S>] = start[moving<S>] + i * fixed<pass.step(S, false)> + j * fixed<pass.step(S, true)>),
       ...);
    }
    template <bool Inside, int... S>
    POLYMUL_INLINE void advance(std::integer_sequence<int, S...> /*streams*/) {
      (move<(Inside ? pass.step(S, true) : pass.step(S, false) - inner * pass.step(S, true))>(at[moving<S>]),
       ...);
    }
    template <int Bytes>
    static POLYMUL_INLINE void move([[maybe_unused]] char*& pointer) {
      if constexpr (Bytes != 0) pointer = opaque(pointer + Bytes);
    }
  };
};

/// The same pass, which also zeroes some arguments as it reads them.
template <class Recorded, int Index, ArgumentSet Erased>
struct ErasingPass : PassOf<Recorded, Index> {
  static constexpr int op_count =
      PassOf<Recorded, Index>::op_count + count_erasures(Recorded::routine, Index, Erased);
  static constexpr auto codelet = [] {
    List<Op, op_count> all{};
    add_erasures(Recorded::routine, Index, Erased, all.items);
    return all;
  }();
  static constexpr const Op* ops = codelet.items;
};

/// Executes `Primitive::seek`, which is the same on every back end.
template <int Bits, int Unit>
POLYMUL_INLINE void seek_address(char** streams, std::ptrdiff_t stream, std::ptrdiff_t entry) {
  LaneOf<Bits> index;
  std::memcpy(&index, streams[index_stream] + entry, sizeof index);
  streams[sought_stream] = streams[stream] + std::ptrdiff_t{index} * Unit;
}

/// Room for a pass's spills. A place holds a broad lane at least.
template <int Bits, int Lanes, int Count>
struct Spilled {
  static constexpr int place_bytes = larger(Lanes, 2) * Bits / 8;

  alignas(place_bytes) char bytes[static_cast<unsigned>(Count * place_bytes)];
  POLYMUL_INLINE void* address() { return bytes; }
};
template <int Bits, int Lanes>
struct Spilled<Bits, Lanes, 0> {
  static POLYMUL_INLINE void* address() { return nullptr; }
};

/// Defines a back end's `run_pass`. It is a macro because the loop must carry the back end's target
/// attribute. The codelet expands in an array initializer, since clang limits a fold to 256 terms.
// NOLINTBEGIN(bugprone-macro-parentheses): attributes cannot stand in parentheses
#define POLYMUL_EXECUTE(OP)                                                                                 \
  (execute<P::bits, OP.kind, OP.variant>(v[fixed<OP.result>], v[fixed<OP.a>], v[fixed<OP.b>],               \
                                         v[fixed<OP.c>], cursor.at, fixed<OP.stream>, fixed<OP.immediate>), \
   '\0')
#define POLYMUL_DEFINE_RUN_PASS(ATTRIBUTES)                                                         \
  template <class P, int... H, int... K>                                                            \
  ATTRIBUTES __attribute__((noinline)) static Depth run_pass(                                       \
      void* const* arguments, const void* table, const void* indices, const void* literals,         \
      std::integer_sequence<int, H...> /*hoisted*/, std::integer_sequence<int, K...> /*codelet*/) { \
    Spilled<P::bits, P::routine.machine.lanes, P::spills> spilled;                                  \
    typename P::Cursor cursor(arguments, table, indices, literals, spilled.address());              \
    Register<P::bits> v[static_cast<unsigned>(P::slot_count)] = {};                                 \
    for (std::ptrdiff_t i = 0; i < P::outer; ++i) {                                                 \
      cursor.seek(i, 0);                                                                            \
      [[maybe_unused]] const char before[] = {'\0', POLYMUL_EXECUTE(P::ops[H])...};                 \
      for (std::ptrdiff_t j = 0; j < P::inner; ++j) {                                               \
        cursor.seek(i, j);                                                                          \
        [[maybe_unused]] const char order[] = {POLYMUL_EXECUTE(P::ops[P::hoisted + K])...};         \
        cursor.template advance<true>();                                                            \
      }                                                                                             \
      cursor.template advance<false>();                                                             \
    }                                                                                               \
    return Depth::here();                                                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <class Backend, class Recorded, class Twin, ArgumentSet Erased, int Index>
POLYMUL_INLINE void replay_pass([[maybe_unused]] Depth& depth, void* const* arguments) {
  using P = PassOf<Recorded, Index>;
  if constexpr (P::pass.clear_bytes != 0) {
    char* to = typename P::Cursor(arguments, nullptr, nullptr, nullptr, nullptr).start[0];
    // A microcontroller's `memset` is likely to go byte by byte.
    constexpr int pieces = P::Cursor::steps ? P::pass.clear_bytes / 16 : 0;
    for (int i = 0; i < pieces; ++i, to = opaque(to + 16)) std::memset(to, 0, 16);
    std::memset(to, 0, fixed<P::pass.clear_bytes - 16 * pieces>);
  } else {
    constexpr bool shares =
        std::is_same_v<Recorded, Twin> || Recorded::routine.has_code_of(Twin::routine, Index);
    constexpr ArgumentSet dying = dying_in(Recorded::routine, Index, Erased);
    using Owner = std::conditional_t<shares, Twin, Recorded>;
    using Code = std::conditional_t<dying != 0, ErasingPass<Owner, Index, dying>, PassOf<Owner, Index>>;
    const void *const table = P::template table<false>(), *const indices = P::template table<true>(),
                      *const literals = P::literals();
    if constexpr (Backend::has_emulator && !Backend::promised) {
      if (!Backend::runs_natively())
        return depth.reach(
            Backend::Emulator::template run<P::bits>(script_of<Code>, arguments, table, indices, literals));
    }
    depth.reach(Backend::template run_pass<Code>(
        arguments, table, indices, literals, std::make_integer_sequence<int, P::hoisted>(),
        std::make_integer_sequence<int, Code::op_count - P::hoisted>()));
  }
}

template <class Backend, class Recorded, class Twin, ArgumentSet Erased, int... Index>
POLYMUL_INLINE void replay_passes([[maybe_unused]] Depth& depth, [[maybe_unused]] void* const* arguments,
                                  std::integer_sequence<int, Index...> /*passes*/) {
  (replay_pass<Backend, Recorded, Twin, Erased, Index>(depth, arguments), ...);
}

/// Not a plain store: g++ would pair two in a vector, and the next pass's loads would then wait behind the
/// last one's arithmetic.
POLYMUL_INLINE void set_argument(void*& argument, const void* buffer) {
  *const_cast<void* volatile*>(&argument) = const_cast<void*>(buffer);
}

/// Runs a routine on the given buffers. It writes only to those that its description says it does, and zeroes
/// what is `erasable` of those that are `Erased`. A pass that differs from `Twin`'s only in its constants
/// runs on that one's code.
template <class Backend, class Recorded, class Twin = Recorded, ArgumentSet Erased = 0, class... Pointers>
POLYMUL_INLINE void replay(Depth& depth, Pointers... pointers) {
  void* arguments[sizeof...(Pointers)];
  void** next = arguments;
  (set_argument(*next++, pointers), ...);
  replay_passes<Backend, Recorded, Twin, Erased>(
      depth, arguments, std::make_integer_sequence<int, Recorded::routine.passes.size>());
}

}  // namespace polymul::detail::inline POLYMUL_ISA
