// A policy and lanes that compute nothing themselves. The library's own transforms and base products run on
// them, with the reductions placed as for a real policy, and hand each operation to a `LaneMachine`.
#pragma once

#include <polymul/plan/looped_engine.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

/// A vector: a constant in every lane, or else the serial number of an operation's result.
struct LaneRegister {
  Word64 value;
  bool splat;
};

/// The members of lanes, and then those of a policy.
enum class LaneOp : std::uint8_t {
  wrapping_add,
  wrapping_sub,
  bit_and,
  negative,
  from_integers,
  from_any_integers,
  to_integers,
  add,
  subtract,  ///< Takes its `Bound` as a third operand.
  reduce,    ///< Likewise.
  times,
  product,
  add_product,  ///< Takes the sum last.
  finish,
};

struct LaneShape {
  int count;
  int bits;
  bool doubles;
};

/// The newest one on a thread takes that thread's operations.
class LaneMachine {
 public:
  LaneMachine() : outer_(std::exchange(current, this)) {}
  LaneMachine(const LaneMachine&) = delete;
  LaneMachine& operator=(const LaneMachine&) = delete;
  virtual ~LaneMachine() { current = outer_; }

  /// Starts a pass mod p.
  virtual void enter(Word64 p, LaneShape shape) = 0;
  virtual LaneRegister load(const void* from, std::size_t bytes, bool is_signed) = 0;
  virtual void store(void* to, std::size_t bytes, LaneRegister x) = 0;
  virtual void transpose(LaneRegister* rows) = 0;
  virtual LaneRegister apply(LaneOp op, LaneRegister a, LaneRegister b, LaneRegister c) = 0;

  static inline thread_local LaneMachine* current = nullptr;

 protected:
  static Word64 read_lane(const void* from, std::size_t bytes, int lane) {
    return bytes == 8   ? static_cast<const Word64*>(from)[lane]
           : bytes == 4 ? static_cast<const std::uint32_t*>(from)[lane]
                        : static_cast<const std::uint16_t*>(from)[lane];
  }

  static void write_lane(void* to, std::size_t bytes, int lane, Word64 x) {
    if (bytes == 8) static_cast<Word64*>(to)[lane] = x;
    if (bytes == 4) static_cast<std::uint32_t*>(to)[lane] = static_cast<std::uint32_t>(x);
    if (bytes == 2) static_cast<std::uint16_t*>(to)[lane] = static_cast<std::uint16_t>(x);
  }

 private:
  LaneMachine* outer_;
};

/// The latest results. No loop keeps any but a constant from one turn to the next.
template <class T>
class RecentResults {
 public:
  LaneRegister fresh() { return {++latest_, false}; }

  T& operator[](LaneRegister x) {
    if (latest_ - x.value >= kept) fail("a looped plan keeps a value for longer than its checker does");
    return results_.data[x.value % kept];
  }

 private:
  static constexpr Word64 kept = 512;
  Buffer<T> results_{kept};
  Word64 latest_ = 0;
};

// Out of line and free of templates, since thousands of calls to these are compiled.
__attribute__((noinline)) inline LaneRegister lane_load(const void* from, std::size_t bytes, bool is_signed) {
  return LaneMachine::current->load(from, bytes, is_signed);
}
__attribute__((noinline)) inline void lane_store(void* to, std::size_t bytes, LaneRegister x) {
  LaneMachine::current->store(to, bytes, x);
}
__attribute__((noinline)) inline LaneRegister lane_apply(LaneOp op, LaneRegister a, LaneRegister b,
                                                         LaneRegister c) {
  return LaneMachine::current->apply(op, a, b, c);
}
__attribute__((noinline)) inline LaneRegister lane_apply(LaneOp op, LaneRegister a, LaneRegister b,
                                                         int bound = 0) {
  return LaneMachine::current->apply(op, a, b, {static_cast<Word64>(bound), true});
}
__attribute__((noinline)) inline LaneRegister lane_apply(LaneOp op, LaneRegister a, int bound = 0) {
  return LaneMachine::current->apply(op, a, {0, true}, {static_cast<Word64>(bound), true});
}

template <class T, int Count, int Shortfall>
struct CheckedLanes {
  using Lane = T;
  using V = LaneRegister;
  using Sum = LaneRegister;
  static constexpr int count = Count, shortfall = Shortfall;

  template <class Task>
  static POLYMUL_INLINE void run(const Task& task) {
    task();
  }

  template <class Stored>
  static POLYMUL_INLINE V load(const Stored* from) {
    return lane_load(from, sizeof(Stored), std::is_signed_v<Stored>);
  }
  template <class Stored>
  static POLYMUL_INLINE void store(Stored* to, V x) {
    lane_store(to, sizeof(Stored), x);
  }
  static POLYMUL_INLINE V splat(Lane x) { return {x, true}; }
  static POLYMUL_INLINE void transpose(V* rows) { LaneMachine::current->transpose(rows); }

  static POLYMUL_INLINE V add(V a, V b) { return lane_apply(LaneOp::wrapping_add, a, b); }
  static POLYMUL_INLINE V sub(V a, V b) { return lane_apply(LaneOp::wrapping_sub, a, b); }
  static POLYMUL_INLINE V bit_and(V a, V b) { return lane_apply(LaneOp::bit_and, a, b); }
  static POLYMUL_INLINE V negative(V a) { return lane_apply(LaneOp::negative, a); }
};

/// The arguments are all that the library reads of a policy to place its reductions. No machine sees them.
template <class L, Growth G, int FactorBound, int ExitBound, int (*SumBound)(int, int), bool Doubles>
struct CheckedPolicy {
  using Lanes = L;
  using V = LaneRegister;
  using Sum = LaneRegister;
  using Lane = typename L::Lane;
  static constexpr Growth growth = G;
  static constexpr int factor_bound = FactorBound, exit_bound = ExitBound;
  static constexpr int sum_bound(int terms, int left) { return SumBound(terms, left); }

  explicit CheckedPolicy(const OddModulus& m) {
    LaneMachine::current->enter(m.wide.q, {L::count, 8 * sizeof(Lane), Doubles});
  }

  /// Keeps w·2^64 mod q, and its complement, which tells that both parts are of one constant.
  static void precompute(const OddModulus& m, Word64 w, Lane* parts) {
    parts[0] = static_cast<Lane>((UnsignedHuge{w} << 64) % m.wide.q);
    parts[1] = w < m.wide.q ? ~parts[0] : parts[0];
  }

  POLYMUL_INLINE V from_integers(V x) const { return lane_apply(LaneOp::from_integers, x); }
  POLYMUL_INLINE V from_any_integers(V x) const
    requires Doubles
  {
    return lane_apply(LaneOp::from_any_integers, x);
  }
  POLYMUL_INLINE V to_integers(V x) const { return lane_apply(LaneOp::to_integers, x); }

  POLYMUL_INLINE V add(V a, V b) const { return lane_apply(LaneOp::add, a, b); }
  template <int Bound>
  POLYMUL_INLINE V subtract(V a, V b) const {
    return lane_apply(LaneOp::subtract, a, b, Bound);
  }
  template <int Bound>
  POLYMUL_INLINE V reduce(V a) const {
    return lane_apply(LaneOp::reduce, a, Bound);
  }
  template <bool Uniform>
  POLYMUL_INLINE V times(V a, V first, V second) const {
    // Real lanes may read a uniform constant from some lanes only.
    return lane_apply(LaneOp::times, a, first, Uniform && !first.splat ? first : second);
  }

  POLYMUL_INLINE Sum product(V a, V b) const { return lane_apply(LaneOp::product, a, b); }
  POLYMUL_INLINE Sum add_product(Sum sum, V a, V b) const {
    return lane_apply(LaneOp::add_product, a, b, sum);
  }
  POLYMUL_INLINE V finish(Sum sum) const { return lane_apply(LaneOp::finish, sum); }
};

/// Stands for a real policy on `CheckedLanes`. Policies whose reductions are placed alike give one type.
template <class Real>
using CheckedAs = CheckedPolicy<typename Real::Lanes, Real::growth, Real::factor_bound, Real::exit_bound,
                                &Real::sum_bound, requires { &Real::from_any_integers; }>;

}  // namespace polymul::detail::inline POLYMUL_ISA
