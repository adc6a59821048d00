// Where a sweep's integers come from, and where its results go.
//
// A port names some memory, and the least `bits` of the lanes that it needs. Its `Cursor<Pace>` moves
// through that memory a block at a time: `fetch`, then `get` or `put` for each vector of the block in turn,
// then `advance`. Near the end, where a block would reach too far, the cursor is diverted to a `Rest`.
#pragma once

#include <polymul/arith/words.hpp>
#include <polymul/simd/backends.hpp>
#include <polymul/support/zeroing.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// What a port asks of a block, in integers.
struct Demands {
  std::size_t group = 1;     ///< It is a multiple of so many,
  std::size_t overhang = 0;  ///< and the memory of so many more may be touched.

  constexpr Demands operator|(const Demands& other) const {
    return {larger(group, other.group), larger(overhang, other.overhang)};
  }
};

/// The members that a port or a cursor may leave out.
struct PortDefaults {
  static constexpr int bits = 16;
  template <class Backend>
  static constexpr Demands demands{};
};
struct CursorDefaults {
  struct Rest {};

  POLYMUL_INLINE void fetch() {}
  POLYMUL_INLINE void advance() {}
  /// `left` integers remain.
  POLYMUL_INLINE void divert(Rest& /*rest*/, std::size_t /*left*/) {}
  POLYMUL_INLINE void restore(Rest& /*rest*/, std::size_t /*left*/) {}
  /// It has passed so many integers, a multiple of the block.
  POLYMUL_INLINE void close(std::size_t /*passed*/) {}
};

/// What the ports of memory share. A block is `Step` bytes, and `Bits` is an integer's part of that. With a
/// `Length`, the memory has so many bytes, which fill whole blocks, and those past the results become zero.
/// Without, it ends with the last integer.
template <class Pace, class Memory, int Bits, std::size_t Length, std::size_t Overhang = 0>
class MemoryCursor : public CursorDefaults {
  static constexpr std::size_t step = Pace::block * Bits / 8;
  static_assert(8 * Length % (storage_multiple * Bits) == 0, "the widest back end would pass the padding");

 public:
  static constexpr bool writes = !std::is_const_v<Memory>;

  struct Rest {
    alignas(16) Byte bytes[Length != 0 ? 1 : (round_up(Pace::margin, Pace::block) + Overhang) * Bits / 8];
  };

  POLYMUL_INLINE explicit MemoryCursor(Memory* start) : at(start), home_(start) {}

  POLYMUL_INLINE void advance() { at += step; }

  POLYMUL_INLINE void divert([[maybe_unused]] Rest& rest, [[maybe_unused]] std::size_t left) {
    if constexpr (Length == 0) {
      if constexpr (!writes)
        std::memset(rest.bytes, 0, sizeof rest), std::memcpy(rest.bytes, at, bytes_of(left));
      home_ = at, at = rest.bytes;
    }
  }
  POLYMUL_INLINE void restore([[maybe_unused]] Rest& rest, [[maybe_unused]] std::size_t left) {
    if constexpr (Length == 0 && writes) std::memcpy(home_, rest.bytes, bytes_of(left));
  }
  POLYMUL_INLINE void close([[maybe_unused]] std::size_t passed) {
    if constexpr (Length != 0 && writes) std::memset(home_ + bytes_of(passed), 0, Length - bytes_of(passed));
  }

 protected:
  Memory* at;

 private:
  static constexpr std::size_t bytes_of(std::size_t count) { return (count * Bits + 7) >> 3; }

  Memory* home_;
};

/// An array of Ts at any address, which is written unless T is const. It may be padded to `Length` of them.
template <class T, std::size_t Length = 0>
struct ArrayPort : PortDefaults {
  using Memory = std::conditional_t<std::is_const_v<T>, const Byte, Byte>;
  using Integer = IntegerOfBits<8 * sizeof(T), std::is_signed_v<T>>;
  static constexpr int bits = larger(8 * int{sizeof(T)}, 16);

  POLYMUL_INLINE explicit ArrayPort(T* array) : start(reinterpret_cast<Memory*>(array)) {}

  template <class Pace, class W = typename Pace::W,
            class Base = MemoryCursor<Pace, Memory, 8 * sizeof(T), Length * sizeof(T)>>
  struct Cursor : Base {
    POLYMUL_INLINE explicit Cursor(const ArrayPort& port) : Base(port.start) {}
    POLYMUL_INLINE W get(std::size_t k) const { return W::template load<Integer>(this->at + k * sizeof(T)); }
    POLYMUL_INLINE void put(std::size_t k, const W& x) {
      x.template store<Integer>(this->at + k * sizeof(T));
    }
  };

  Memory* start;
};

/// Stores vector k of a block in integers of any width. If they are half as wide as its lanes, it waits in
/// `earlier` for the next, since a later load would stall on two stores of half a vector.
template <class T, class W>
POLYMUL_INLINE void put_halves(T* block, std::size_t k, const W& x, [[maybe_unused]] W& earlier) {
  if constexpr (W::bits != 16 * sizeof(T) || W::count <= 2) {
    x.template store<T>(block + k);
  } else if ((k & W::count) == 0) {
    earlier = x;
  } else {
    earlier.template store_with<T>(x, block + k - W::count);
  }
}

/// Returns 0, 1, 2 and so on.
template <class W>
POLYMUL_INLINE W lane_numbers() {
  static constexpr std::uint8_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                             16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
  static_assert(W::count <= sizeof numbers);
  return W::template load<std::uint8_t>(numbers);
}

/// Gives each integer's index.
struct Places : PortDefaults {
  static constexpr int bits = 32;

  template <class Pace, class W = typename Pace::W>
  struct Cursor : CursorDefaults {
    POLYMUL_INLINE explicit Cursor(const Places& /*port*/) {}
    POLYMUL_INLINE W get(std::size_t k) const { return first + k; }
    POLYMUL_INLINE void advance() { first = first + Pace::block; }

    W first = lane_numbers<W>();
  };
};

/// Applies a function to what another port gives or takes, in lanes of at least `Bits`.
template <int Bits, class Port, class Function>
struct Converting {
  static constexpr int bits = larger(Bits, Port::bits);
  template <class Backend>
  static constexpr Demands demands = Port::template demands<Backend>;

  template <class Pace, class W = typename Pace::W, class Base = typename Port::template Cursor<Pace>>
  struct Cursor : Base {
    POLYMUL_INLINE explicit Cursor(const Converting& port) : Base(port.inner) {}
    POLYMUL_INLINE W get(std::size_t k) { return Function()(Base::get(k)); }
    POLYMUL_INLINE void put(std::size_t k, const W& x) { Base::put(k, Function()(x)); }
  };

  Port inner;
};

template <int Bits, class Function, class Port>
POLYMUL_INLINE Converting<Bits, Port, Function> converting(const Port& port) {
  return {port};
}

/// Folds all results into one, by an `Operation` for which 0 changes nothing. A lane must hold its own part.
template <class Operation, int Bits = 16>
struct Folding : PortDefaults {
  static constexpr int bits = Bits;

  POLYMUL_INLINE explicit Folding(Word64& to) : result(&to) {}

  template <class Pace, class W = typename Pace::W>
  struct Cursor : CursorDefaults {
    POLYMUL_INLINE explicit Cursor(const Folding& port) : result(port.result) {}
    POLYMUL_INLINE void put(std::size_t /*k*/, const W& x) { parts = Operation()(parts, x); }
    POLYMUL_INLINE void close(std::size_t /*passed*/) { *result = Operation::across(parts); }

    Word64* result;
    W parts = 0;
  };

  Word64* result;
};

/// Drops its results.
struct Nowhere : PortDefaults {
  template <class Pace>
  struct Cursor : CursorDefaults {
    POLYMUL_INLINE explicit Cursor(const Nowhere& /*port*/) {}
    POLYMUL_INLINE void put(std::size_t /*k*/, const typename Pace::W& /*x*/) {}
  };
};

/// Folds the lanes of one vector.
template <class Operation, class W>
POLYMUL_INLINE Word64 fold_lanes(const W& parts) {
  using One = Words<ScalarUnit, 64>;
  typename W::Lane lanes[W::count];
  parts.template store<typename W::Lane>(lanes);
  One all = 0;
  for (const typename W::Lane lane : lanes) all = Operation()(all, One(lane));
  Word64 result = 0;
  all.store<Word64>(&result);
  return result;
}

/// The result is not zero if any lane was not.
struct AnyBits {
  template <class W>
  POLYMUL_INLINE W operator()(const W& a, const W& b) const {
    return a | b;
  }
  template <class W>
  static POLYMUL_INLINE Word64 across(const W& parts) {
    Word64 words[divide_up<std::size_t>(sizeof(typename W::Raw), 8)] = {}, all = 0;
    parts.template store<typename W::Lane>(words);
#pragma GCC unroll 8
    for (const Word64 word : words) all |= word;
    return all;
  }
};

/// Folds the top bits of its lanes.
struct AnySigns : AnyBits {
  template <class W>
  static POLYMUL_INLINE Word64 across(const W& parts) {
    return AnyBits::across(parts >> (W::bits - 1));
  }
};

struct Total {
  template <class W>
  POLYMUL_INLINE W operator()(const W& a, const W& b) const {
    return a + b;
  }
  template <class W>
  static POLYMUL_INLINE Word64 across(const W& parts) {
    typename W::Lane lanes[W::count];
    parts.template store<typename W::Lane>(lanes);
    Word64 all = 0;
    for (const typename W::Lane lane : lanes) all += lane;
    return all;
  }
};

/// Needs values of at most half the lanes' range.
struct Greatest {
  template <class W>
  POLYMUL_INLINE W operator()(const W& a, const W& b) const {
    // The upper end less 0 would look negative.
    return a - ((a - b) & sign_of((a - b) & ~a));
  }
  template <class W>
  static POLYMUL_INLINE Word64 across(const W& parts) {
    return fold_lanes<Greatest>(parts);
  }
};

/// What a step returns for a `Both`.
template <class A, class B>
struct Two {
  A first;
  B second;
};
template <class A, class B>
Two(A, B) -> Two<A, B>;

/// Two ports that are written, either of which may be another `Both`.
template <class A, class B>
struct Both {
  static constexpr int bits = larger(A::bits, B::bits);
  template <class Backend>
  static constexpr Demands demands = A::template demands<Backend> | B::template demands<Backend>;

  template <class Pace, class First = typename A::template Cursor<Pace>,
            class Second = typename B::template Cursor<Pace>>
  struct Cursor {
    using Rest = Two<typename First::Rest, typename Second::Rest>;

    POLYMUL_INLINE explicit Cursor(const Both& port) : first(port.first), second(port.second) {}
    template <class X, class Y>
    POLYMUL_INLINE void put(std::size_t k, const Two<X, Y>& x) {
      first.put(k, x.first), second.put(k, x.second);
    }
    POLYMUL_INLINE void advance() { first.advance(), second.advance(); }
    POLYMUL_INLINE void divert(Rest& rest, std::size_t left) {
      first.divert(rest.first, left), second.divert(rest.second, left);
    }
    POLYMUL_INLINE void restore(Rest& rest, std::size_t left) {
      first.restore(rest.first, left), second.restore(rest.second, left);
    }
    POLYMUL_INLINE void close(std::size_t passed) { first.close(passed), second.close(passed); }

    First first;
    Second second;
  };

  A first;
  B second;
};
template <class A, class B>
Both(A, B) -> Both<A, B>;

}  // namespace polymul::detail::inline POLYMUL_ISA
