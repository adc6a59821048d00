// Views as operands and results, against the same operations on Polys.
#include <sys/mman.h>
#include <unistd.h>

#include <ranges>

#include "../support/compiled.hpp"

namespace compiled {
namespace {

/// `Count` integers that end at a page which cannot be touched, less `slack` bytes, or else start at one.
template <class T, std::size_t Count>
class Guarded {
 public:
  explicit Guarded(int slack)
      : block_(static_cast<char*>(mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    EXPECT_EQ(mprotect(block_ + page_, size_ - 2 * page_, PROT_READ | PROT_WRITE), 0);
    start_ = slack < 0 ? block_ + page_ : block_ + size_ - page_ - bytes - slack;
  }
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() {
    std::memset(start_, 0, bytes);
    EXPECT_EQ(std::count(block_ + page_, block_ + size_ - page_, 0), size_ - 2 * page_)
        << "it was written around";
    munmap(block_, size_);
  }

  std::span<T, Count> span() const { return std::span<T, Count>(reinterpret_cast<T*>(start_), Count); }
  void set(const std::vector<T>& integers) { std::memcpy(start_, integers.data(), bytes); }
  std::vector<T> get() const {
    std::vector<T> integers(Count);
    std::memcpy(integers.data(), start_, bytes);
    return integers;
  }

 private:
  static constexpr std::size_t bytes = Count * sizeof(T);
  std::size_t page_ = static_cast<std::size_t>(getpagesize()), size_ = (bytes / page_ + 3) * page_;
  char *block_, *start_;
};

/// The rounds take random integers, the least, the greatest, and a mix of those two.
template <class T>
std::vector<T> any_integers(std::mt19937_64& random, std::size_t count, int round) {
  std::vector<T> integers(count);
  for (T& x : integers) {
    const bool least = round == 1 || (round == 3 && random() % 2 == 0);
    x = round == 0 ? static_cast<T>(random())
        : least    ? std::numeric_limits<T>::min()
                   : std::numeric_limits<T>::max();
  }
  return integers;
}

/// It goes one coefficient at a time, and so shares no vector code with a view.
template <class R, class T>
pm::Poly<R> element(const T& integers) {
  pm::Poly<R> a;
  for (std::size_t i = 0; i < R::degree; ++i) a.set(i, integers[i]);
  return a;
}

template <class T, class R>
std::vector<T> coefficients(const pm::Poly<R>& a) {
  std::vector<T> integers(R::degree);
  for (std::size_t i = 0; i < R::degree; ++i)
    integers[i] = std::is_signed_v<T> ? static_cast<T>(a.centered(i)) : static_cast<T>(a[i]);
  return integers;
}

template <class R, class T>
auto result_view(std::span<T, R::degree> integers) {
  if constexpr (std::is_signed_v<T>) {
    return pm::centered_view<R>(integers);
  } else {
    return pm::view<R>(integers);
  }
}

/// The result has the first operand's type, and is centered if that has a sign.
template <class R, class A, class B, auto Factor = 1, class... Options>
void check_views() {
  if constexpr (is_multiplied<R>) {
    std::mt19937_64 random(R::degree);
    for (int round = 0; round < 4; ++round) {
      SCOPED_TRACE(testing::Message() << "n = " << R::degree << ", round " << round);
      const int slack = std::array{0, 1, -1, 3}[static_cast<std::size_t>(round)];
      Guarded<A, R::degree> a(slack), c(slack);
      Guarded<B, R::degree> b(slack);
      a.set(any_integers<A>(random, R::degree, round)), b.set(any_integers<B>(random, R::degree, round));
      const auto expected = coefficients<A>(Factor * (element<R>(a.get()) * element<R>(b.get())));
      for (const auto* out : {&c, &a}) {
        pm::multiply<pm::Times<Factor>, Options...>(result_view<R>(out->span()), pm::view<R>(a.span()),
                                                    pm::view<R>(b.span()));
        ASSERT_TRUE(out->get() == expected);
      }
    }
  }
}

/// Sums and packing sweep the integers where they lie.
template <class R, class T, int Bits>
void check_swept_views() {
  constexpr std::size_t n = R::degree;
  std::mt19937_64 random(n);
  for (int round = 0; round < 4; ++round) {
    const int slack = std::array{0, 1, -1, 3}[static_cast<std::size_t>(round)];
    Guarded<T, n> a(slack), c(slack);
    a.set(any_integers<T>(random, n, round));
    const auto x = element<R>(a.get());
    std::array<std::uint8_t, pm::packed_bytes<R, Bits>> bytes, expected;
    const auto expect_same = [&](pm::Mask ours, pm::Mask theirs) {
      EXPECT_TRUE(pm::declassify(ours) == pm::declassify(theirs) && bytes == expected)
          << n << ", round " << round;
    };
    expect_same(pm::pack_compressed<Bits>(bytes, pm::view<R>(a.span())),
                pm::pack_compressed<Bits>(expected, x));
    expect_same(pm::pack_centered<Bits, 1>(bytes, pm::view<R>(a.span())),
                pm::pack_centered<Bits, 1>(expected, x));
    expect_same(pm::pack<Bits>(bytes, pm::view<R>(a.span())), pm::pack<Bits>(expected, x));

    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
    expected = bytes;
    pm::Poly<R> y;
    const auto out = result_view<R>(c.span());
    expect_same(pm::unpack<Bits>(out, bytes), pm::unpack<Bits>(y, bytes));
    EXPECT_TRUE(c.get() == coefficients<T>(y));
    expect_same(pm::unpack_centered<Bits, 1>(out, bytes), pm::unpack_centered<Bits, 1>(y, bytes));
    EXPECT_TRUE(c.get() == coefficients<T>(y));
    expect_same(pm::unpack_decompressed<Bits>(out, bytes), pm::unpack_decompressed<Bits>(y, bytes));
    pm::subtract(out, out, pm::view<R>(a.span()));
    EXPECT_TRUE(c.get() == coefficients<T>(y - x));

    // The result starts one integer above an operand.
    std::vector<T> both = a.get();
    both.push_back(0);
    pm::add(result_view<R>(std::span<T, n>(both.data() + 1, n)), pm::view<R>(std::span(both).first(n)), y);
    EXPECT_TRUE(std::vector(both.begin() + 1, both.end()) == coefficients<T>(x + y));
  }
}

TEST(Views, AreSummedAndPackedWhereTheyLie) {
  check_swept_views<pm::Ring<3457, "x^96 - x^48 + 1">, std::int16_t, 12>();
  check_swept_views<pm::Ring<8380417, "x^37 + 1">, std::uint64_t, 23>();
  check_swept_views<pm::Ring<128, "x^45 + 1">, std::int8_t, 3>();
  std::uint16_t integers[8] = {};
  using R = pm::Ring<3329, "x^8 + 1">;
  EXPECT_DEATH(pm::pack<12>({reinterpret_cast<std::uint8_t*>(integers), 12}, pm::view<R>(integers)),
               "must not overlap");
}

using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::uint16_t, std::uint32_t, std::uint64_t,
    std::uint8_t;
using Split = pm::Ring<3329, "x^256 + 1">;

TEST(Views, AreRightForEveryValueAtAnyAddressInNarrowRings) {
  check_views<Split, int16_t, uint16_t, 169>();
  check_views<Split, uint32_t, int8_t, 0>();
  check_views<pm::Ring<8380417, "x^64 + 1">, uint32_t, int32_t, -5>();
  check_views<pm::Ring<4591, "x^45 - x - 1">, int16_t, uint16_t, 3>();
  check_views<pm::Ring<2048, "x^64 - 1">, int16_t, int64_t, 6>();
  check_views<pm::Ring<40961, "x^32 + 1">, int16_t, uint16_t>();
  check_views<pm::Ring<97, "x^32 + x^31 + 1">, int16_t, int16_t, 2, pm::simd::Portable>();
}

TEST(Views, AreRightForEveryValueAtAnyAddressInWideRings) {
  check_views<pm::Ring<0xffffee001, "x^64 + 1">, uint64_t, int64_t, 7>();
  check_views<pm::Ring<4294967311, "x^70 - x - 1">, int64_t, uint64_t, -2>();
  check_views<pm::Ring<pm::pow2(64), "x^64 + 1">, int64_t, int8_t, 3>();
}

template <class B, class... Options>
void check_bits() {
  constexpr std::size_t bytes = pm::packed_bytes<B, 1>;
  std::mt19937_64 random(B::degree);
  for (const int round : {0, 2, 3}) {
    Guarded<uint8_t, bytes> a(round - 1), b(0);
    a.set(any_integers<uint8_t>(random, bytes, round)), b.set(any_integers<uint8_t>(random, bytes, 0));
    pm::Poly<B> x, y;
    static_cast<void>(pm::unpack<1>(x, a.span()) & pm::unpack<1>(y, b.span()));
    std::vector<uint8_t> expected(bytes);
    pm::pack<1>(expected, x * y);
    pm::multiply<Options...>(pm::bit_view<B>(b.span()), pm::bit_view<B>(a.span()), pm::bit_view<B>(b.span()));
    ASSERT_TRUE(b.get() == expected) << "n = " << B::degree;
  }
}

TEST(Views, OfBitsIgnoreSpareBitsAndClearThem) {
  check_bits<pm::Ring<2, "x^4099 - 1">>();
  check_bits<pm::Ring<2, "x^4099 - 1">, pm::simd::Portable>();
}

using Short = pm::Ring<7681, "x^64 + 1">;
using P = pm::Poly<Short>;

struct Arrays {
  Arrays() {
    std::mt19937_64 random(1);
    for (std::size_t i = 0; i < 6; ++i) {
      int16_t* const integers = i < 4 ? matrix[i / 2][i % 2] : vector[i % 2];
      std::ranges::copy(any_integers<int16_t>(random, Short::degree, 0), integers);
      (i < 4 ? rows[i / 2] : v)[i % 2] = element<Short>(integers);
    }
  }

  int16_t matrix[2][2][Short::degree], vector[2][Short::degree], out[2][Short::degree];
  std::array<std::array<P, 2>, 2> rows;
  std::array<P, 2> v;
};

TEST(Views, MakeVectorsAndMatrices) {
  Arrays x;
  const std::array<P, 2> expected = pm::matvec(x.rows, x.v);
  const auto matrix = pm::view<Short>(x.matrix);
  const auto vector = pm::view<Short>(x.vector);
  pm::matvec(pm::view<Short>(x.out), matrix, vector);
  EXPECT_TRUE(P::from(x.out[0]) == expected[0] && P::from(x.out[1]) == expected[1]);

  const auto on_demand =
      std::views::iota(0U, 20U) | std::views::transform([&](unsigned j) { return vector[j % 2]; });
  pm::dot<pm::Times<3>>(pm::centered_view<Short>(x.out[0]), on_demand, on_demand);
  EXPECT_TRUE(std::ranges::equal(x.out[0], coefficients<int16_t>(30 * pm::dot(x.v, x.v))));

  // The first result lands on an entry of the second row.
  pm::matvec(matrix[1], matrix, vector);
  EXPECT_TRUE(P::from(x.matrix[1][0]) == expected[0] && P::from(x.matrix[1][1]) == expected[1]);

  // The same where the results are Polys, and the matrix has views of them.
  const auto row_of = [](const std::array<P, 2>& row) {
    return std::array{pm::view<Short>(row[0].coefficients()), pm::view<Short>(row[1].coefficients())};
  };
  pm::matvec(x.rows[1], std::array{row_of(x.rows[0]), row_of(x.rows[1])}, x.v);
  EXPECT_TRUE(x.rows[1] == expected);
}

TEST(Views, MixWithEveryOtherOperand) {
  Arrays x;
  const auto a = pm::view<Short>(x.vector[0]), out = pm::view<Short>(x.out[0]);
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): an empty one throws, and fails the test
  const auto s = pm::Small<Short, 1>::from({0, -1}).value();
  EXPECT_TRUE(a * s == x.v[0] * s && pm::prepare(a) * a == x.v[0] * x.v[0]);
  pm::Accumulator<Short> sum;
  sum.add_product(a, x.v[1]);
  sum.finish(out);
  EXPECT_TRUE(P::from(x.out[0]) == x.v[0] * x.v[1]);

  std::vector<int64_t> wide(Short::degree, -1);
  pm::Workspace<Short, pm::View<Short, int64_t>> workspace;
  const P expected = P::from(wide) * P::from(wide);
  pm::multiply(pm::view<Short>(wide), pm::view<Short>(wide), pm::view<Short>(wide), workspace);
  EXPECT_TRUE(wide == values(expected));
}

TEST(Views, AreTransformedAndInvertedInPlace) {
  using N = pm::Ntt<Short>;
  Arrays x;
  for (auto& integers : x.vector) pm::to_ntt(pm::view<N>(integers), pm::view<Short>(integers));
  EXPECT_TRUE(P::from(x.vector[0]) == N::from(x.v[0]).residues());
  const auto images = pm::view<N>(x.vector);
  N sum;
  pm::dot(sum, images, images);
  EXPECT_TRUE(sum.to_poly() == pm::dot(x.v, x.v));
  pm::multiply(images[0], images[0], images[1]);
  pm::from_ntt(pm::centered_view<Short>(x.vector[0]), images[0]);
  EXPECT_TRUE(std::ranges::equal(x.vector[0], coefficients<int16_t>(x.v[0] * x.v[1])));

  const auto a = pm::view<Short>(x.vector[0]);
  ASSERT_TRUE(pm::declassify(pm::invert(a, a) & pm::invert(images[1], images[1])));
  EXPECT_TRUE(P::from(x.vector[0]) * x.v[0] * x.v[1] == P::from({1}));
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): an empty one throws, and fails the test
  EXPECT_TRUE(P::from(x.vector[1]) == pm::inverse(N::from(x.v[1])).value().residues());
}

/// Its ring fills whole vectors, so the kernels take its views where they lie.
template <class N, class T>
void check_domain_in_place() {
  using R = typename N::ring;
  constexpr std::size_t n = R::degree;
  std::mt19937_64 random(n);
  for (const bool extreme : {false, true}) {
    T matrix[2][2][n], v[2][n], shifted[n + 1];
    std::array<std::array<N, 2>, 2> rows;
    std::array<N, 2> column;
    const auto draw = [&](T(&integers)[n], N& value) {
      for (T& x : integers)
        x = extreme ? static_cast<T>(std::numeric_limits<T>::max() - (&x == integers ? 1 : 0))
                    : static_cast<T>(random());
      value.residues().assign(integers);
    };
    for (std::size_t i = 0; i < 2; ++i)
      draw(matrix[i][0], rows[i][0]), draw(matrix[i][1], rows[i][1]), draw(v[i], column[i]);
    const auto holds = [](const auto& integers, const N& value) {
      return pm::Poly<R>::from(integers) == value.residues();
    };
    const auto a = pm::view<N>(matrix[0][0]), b = pm::view<N>(matrix[0][1]);

    const std::span<T, n> low(shifted, n), high(shifted + 1, n);
    std::ranges::copy(v[0], shifted);
    pm::multiply_add(pm::view<N>(high), pm::view<N>(low), a, b);
    EXPECT_TRUE(holds(high, column[0] * rows[0][0] + rows[0][1]));
    std::ranges::copy(v[0], shifted);
    pm::to_ntt(pm::view<N>(high), pm::view<R>(low));
    EXPECT_TRUE(std::ranges::equal(high, values(N::from(column[0].residues()).residues())));
    pm::from_ntt(pm::view<R>(low), a);
    EXPECT_TRUE(std::ranges::equal(low, values(rows[0][0].to_poly())));
    N inverse;
    EXPECT_TRUE(pm::declassify(pm::invert(pm::view<N>(low), a)) ==
                    pm::declassify(pm::invert(inverse, rows[0][0])) &&
                holds(low, inverse));

    std::array<pm::Poly<R>, 2> results;
    pm::matvec(results, rows, pm::view<R>(v));
    EXPECT_TRUE(results == pm::matvec(rows, std::array{column[0].residues(), column[1].residues()}));
    pm::matvec(pm::view<N>(v), pm::transposed(pm::view<N>(matrix)), pm::view<N>(v));
    EXPECT_TRUE(holds(v[1], rows[0][1] * column[0] + rows[1][1] * column[1]));
    if constexpr (std::is_signed_v<T>) {
      pm::multiply(pm::centered_view<N>(matrix[0][0]), a, b);
      EXPECT_TRUE(std::ranges::equal(matrix[0][0], coefficients<T>((rows[0][0] * rows[0][1]).residues())));
    }
  }
}

TEST(Views, OfAnNttAreRightForAnyValuesAndOverlap) {
  check_domain_in_place<pm::Ntt<pm::Ring<3457, "x^768 - x^384 + 1">>, int16_t>();
  check_domain_in_place<pm::Ntt<pm::Ring<3329, "x^256 + 1">>, uint16_t>();
}

TEST(ViewsDeathTest, RefuseAnotherLength) {
  std::vector<uint8_t> bytes(Short::degree + 1);
  EXPECT_DEATH(static_cast<void>(pm::view<Short>(bytes)), "exactly as many integers as the ring's degree");
  EXPECT_DEATH((static_cast<void>(pm::bit_view<pm::Ring<2, "x^65 + 1">>(bytes))), "one byte for every 8");
}

}  // namespace
}  // namespace compiled
