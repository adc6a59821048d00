// A policy and lanes that compute nothing themselves. The library's own transforms and base products run on
// them, with the reductions placed as for a real policy, and hand each operation to a `LaneMachine`.
#pragma once

#include <polymul/looped/steps.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

/// A vector, as the serial number of the operation that gave it.
enum class LaneRegister : Word64 {};

/// The members of lanes, and then those of a policy.
enum class LaneOp : std::uint8_t {
  wrapping_add,
  wrapping_sub,
  bit_and,
  shift_right,
  negative,
  from_integers,
  from_any_integers,
  from_words,
  to_integers,
  add,
  subtract,
  reduce,
  times,
  product,
  add_product,  ///< Takes the sum last.
  finish,
};

struct LaneShape {
  int count;
  int bits;
  int stray_bits;  ///< A sum of products comes out divided by 2 to this power.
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
  virtual LaneRegister splat(Word64 x) = 0;
  virtual void transpose(LaneRegister* rows) = 0;
  /// Operands that it does not take repeat one that it does. `bound` is the member's template argument, or 0.
  virtual LaneRegister apply(LaneOp op, LaneRegister a, LaneRegister b, LaneRegister c, int bound) = 0;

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

/// Keeps each result for as long as it goes on being used.
template <class T>
class RecentResults {
 public:
  /// No two results that are in use have the same serial number mod this.
  static constexpr Word64 kept = 512;

  LaneRegister fresh() {
    do {
      ++latest_;
    } while (slots_.data[latest_ % kept].used + kept / 2 > latest_);
    Slot& slot = slots_.data[latest_ % kept];
    slot.serial = slot.used = latest_;
    return LaneRegister{latest_};
  }

  T& operator[](LaneRegister x) {
    Slot& slot = slots_.data[static_cast<Word64>(x) % kept];
    if (LaneRegister{slot.serial} != x) fail("a looped plan keeps a value for longer than its checker does");
    slot.used = latest_;
    return slot.value;
  }

 private:
  struct Slot {
    Word64 serial, used;
    T value;
  };

  Buffer<Slot> slots_{kept};
  Word64 latest_ = kept;
};

// Thousands of calls to these are compiled, so each is one call on plain words.
#define POLYMUL_CHECKED __attribute__((noinline)) static

struct CheckedVectors {
  using V = LaneRegister;
  using Sum = LaneRegister;

  template <class Task>
  static void run(const Task& task) {
    task();
  }

  template <class T>
  POLYMUL_CHECKED V load(const T* from) noexcept {
    return LaneMachine::current->load(from, sizeof(T), std::is_signed_v<T>);
  }
  template <class T>
  POLYMUL_CHECKED void store(T* to, V x) noexcept {
    LaneMachine::current->store(to, sizeof(T), x);
  }
  POLYMUL_CHECKED V splat(Word64 x) noexcept { return LaneMachine::current->splat(x); }
  POLYMUL_CHECKED void transpose(V* rows) noexcept { LaneMachine::current->transpose(rows); }

  POLYMUL_CHECKED V add(V a, V b) noexcept { return apply(LaneOp::wrapping_add, a, b, b); }
  POLYMUL_CHECKED V sub(V a, V b) noexcept { return apply(LaneOp::wrapping_sub, a, b, b); }
  POLYMUL_CHECKED V bit_and(V a, V b) noexcept { return apply(LaneOp::bit_and, a, b, b); }
  template <int Count>
  POLYMUL_CHECKED V shift_right(V a) noexcept {
    return apply(LaneOp::shift_right, a, a, a, Count);
  }
  POLYMUL_CHECKED V negative(V a) noexcept { return apply(LaneOp::negative, a, a, a); }

  static V apply(LaneOp op, V a, V b, V c, int bound = 0) {
    return LaneMachine::current->apply(op, a, b, c, bound);
  }
};

struct CheckedOperations {
  using V = LaneRegister;
  using Sum = LaneRegister;
  static constexpr auto& apply = CheckedVectors::apply;

  POLYMUL_CHECKED V from_integers(V x) noexcept { return apply(LaneOp::from_integers, x, x, x, 0); }
  POLYMUL_CHECKED V from_words(V x) noexcept { return apply(LaneOp::from_words, x, x, x, 0); }
  POLYMUL_CHECKED V to_integers(V x) noexcept { return apply(LaneOp::to_integers, x, x, x, 0); }

  POLYMUL_CHECKED V add(V a, V b) noexcept { return apply(LaneOp::add, a, b, b, 0); }
  template <int Bound>
  POLYMUL_CHECKED V subtract(V a, V b) noexcept {
    return apply(LaneOp::subtract, a, b, b, Bound);
  }
  template <int Bound>
  POLYMUL_CHECKED V reduce(V a) noexcept {
    return apply(LaneOp::reduce, a, a, a, Bound);
  }
  template <bool Uniform>
  POLYMUL_CHECKED V times(V a, V first, V second) noexcept {
    return apply(LaneOp::times, a, first, second, Uniform);
  }

  POLYMUL_CHECKED Sum product(V a, V b) noexcept { return apply(LaneOp::product, a, b, b, 0); }
  POLYMUL_CHECKED Sum add_product(Sum sum, V a, V b) noexcept {
    return apply(LaneOp::add_product, a, b, sum, 0);
  }
  POLYMUL_CHECKED V finish(Sum sum) noexcept { return apply(LaneOp::finish, sum, sum, sum, 0); }

 protected:
  POLYMUL_CHECKED void enter(Word64 p, LaneShape shape) noexcept { LaneMachine::current->enter(p, shape); }
};

#undef POLYMUL_CHECKED

template <class T, int Count, int Shortfall, int RadixBits = 8 * sizeof(T)>
struct CheckedLanes : CheckedVectors {
  using Lane = T;
  static constexpr int count = Count, radix_bits = RadixBits, shortfall = Shortfall;
};

/// The arguments are all that the library reads of a policy to place its reductions. No machine sees them.
template <class L, Growth G, int FactorBound, int ExitBound, int (*SumBound)(int, int), int StrayBits,
          int ModulusBits, bool TakesAny>
struct CheckedPolicy : CheckedOperations {
  using Lanes = L;
  using Lane = typename L::Lane;
  static constexpr Growth growth = G;
  static constexpr int stray_bits = StrayBits, modulus_bits = ModulusBits, factor_bound = FactorBound,
                       exit_bound = ExitBound;
  /// Only doubles are asked for this.
  static constexpr int product_bound(int left, int right) {
    return FloatingPoint<L>::product_bound(left, right);
  }
  static constexpr int sum_bound(int terms, int left) { return SumBound(terms, left); }

  explicit CheckedPolicy(const OddModulus& m) { enter(m.wide.q, {L::count, 8 * sizeof(Lane), StrayBits}); }

  /// Keeps w·2^64 mod q, and its complement, which tells that both parts are of one constant.
  __attribute__((noinline)) static void precompute(const OddModulus& m, Word64 w, Lane* parts) {
    parts[0] = static_cast<Lane>((UnsignedHuge{w} << 64) % m.wide.q);
    parts[1] = w < m.wide.q ? static_cast<Lane>(~parts[0]) : parts[0];
  }

  static V from_any_integers(V x)
    requires TakesAny
  {
    return apply(LaneOp::from_any_integers, x, x, x, 0);
  }
};

/// Stands for a real policy on `CheckedLanes`. Policies whose reductions are placed alike give one type.
template <class Real>
using CheckedAs = CheckedPolicy<typename Real::Lanes, Real::growth, Real::factor_bound, Real::exit_bound,
                                &Real::sum_bound, Real::stray_bits, Real::modulus_bits,
                                requires(Real p, LaneRegister x) { p.from_any_integers(x); }>;

template <LoopedMethod M>
using CheckedMethod = CheckedAs<
    PolicyOn<CheckedLanes<UnsignedOf<M.bits / 8>, M.lanes, M.shortfall, M.radix_bits>, M.arithmetic>>;

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
