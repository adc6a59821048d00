// Small discrete Fourier transforms on symbolic values: out[k] = Σ in[j]·ω^(jk). `in` and `out` are distinct.
#pragma once

#include <polymul/arith/cyclotomic.hpp>
#include <polymul/codelet/product_sum.hpp>
#include <polymul/fft/block.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

inline constexpr int max_dft = 48;

/// Returns Σ x[j]·c[j]. More than two terms are summed in double width and reduced once.
constexpr Value linear_combination(Recorder& r, const Value* x, const Int* c, int n) {
  const Int q = r.z.q;
  int products = 0;
  for (int j = 0; j < n; ++j) products += !x[j].is_zero() && absolute(centered(c[j], q)) > 1 ? 1 : 0;
  Value sum{};
  if (products <= 2 || q % 2 == 0) {
    for (int j = 0; j < n; ++j) sum = sum + x[j] * c[j];
    return sum;
  }
  ProductSum broad;
  const Int radix = product_radix(r.e.machine, r.z);
  for (int j = 0; j < n; ++j) broad.add(r, x[j], r.value(r.e.literal(centered(c[j] * radix, q))));
  return broad.finish(r);
}

constexpr void dense_dft(Recorder& r, const Value* in, Value* out, int n, Int omega) {
  Int powers[max_dft] = {1}, row[max_dft] = {};
  for (int j = 1; j < n; ++j) powers[j] = powers[j - 1] * omega % r.z.q;
  for (int k = 0; k < n; ++k) {
    for (int j = 0; j < n; ++j) row[j] = powers[j * k % n];
    out[k] = linear_combination(r, in, row, n);
  }
}

/// out = x·kernel mod y^n - sign, as a matrix.
constexpr void dense_convolution(Recorder& r, const Value* x, const Int* kernel, Value* out, int n,
                                 int sign) {
  Int row[max_dft] = {};
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) row[j] = j <= i ? kernel[i - j] : sign * kernel[n + i - j];
    out[i] = linear_combination(r, x, row, n);
  }
}

/// out = x·kernel mod y^n - 1, with `offset` added to each coefficient. Returns the sum of x. An even length
/// splits into a cyclic and a negacyclic half, which takes a third off the products in the end.
constexpr Value cyclic_convolution(Recorder& r, const Value* x, const Int* kernel, Value offset, Value* out,
                                   int n) {
  Value total{};
  if (n % 2 != 0) {
    dense_convolution(r, x, kernel, out, n, 1);
    for (int i = 0; i < n; ++i) {
      out[i] = out[i] + offset;
      total = total + x[i];
    }
    return total;
  }
  const int h = n / 2;
  const Int q = r.z.q, half = (q + 1) / 2;
  Value sums[max_dft / 2] = {}, differences[max_dft / 2] = {}, u[max_dft / 2] = {}, v[max_dft / 2] = {};
  Int even[max_dft / 2] = {}, odd[max_dft / 2] = {};
  for (int i = 0; i < h; ++i) {
    differences[i] = x[i] - x[h + i];
    sums[i] = x[i] + x[h + i];
    even[i] = (kernel[i] + kernel[h + i]) % q * half % q;
    odd[i] = (kernel[i] + q - kernel[h + i]) % q * half % q;
  }
  total = cyclic_convolution(r, sums, even, offset, u, h);
  dense_convolution(r, differences, odd, v, h, -1);
  for (int i = 0; i < h; ++i) {
    out[i] = u[i] + v[i];
    out[h + i] = u[i] - v[i];
  }
  return total;
}

/// Rader's algorithm: indexed by the powers of a generator mod the prime p, the transform is a convolution.
constexpr void rader_dft(Recorder& r, const Value* in, Value* out, int p, Int omega) {
  const auto g = static_cast<int>(element_of_order(p - 1, p));
  int index[max_dft] = {1};
  for (int i = 1; i < p; ++i) index[i] = index[i - 1] * g % p;
  Value x[max_dft] = {}, y[max_dft] = {};
  Int kernel[max_dft] = {};
  for (int i = 0; i < p - 1; ++i) {
    x[i] = in[index[p - 1 - i]];
    kernel[i] = power_mod(omega, index[i], r.z.q);
  }
  out[0] = in[0] + cyclic_convolution(r, x, kernel, in[0], y, p - 1);
  for (int i = 0; i < p - 1; ++i) out[index[i]] = y[i];
}

/// The best method known here for each size.
constexpr void small_dft(Recorder& r, const Value* in, Value* out, int n, Int omega) {
  if (n == 2) {
    out[1] = in[0] - in[1];
    out[0] = in[0] + in[1];
    return;
  }
  if (n == 3) {
    // ω² = -1 - ω leaves one product.
    const Value t = (in[1] - in[2]) * omega;
    out[1] = in[0] - in[2] + t;
    out[2] = in[0] - in[1] - t;
    out[0] = in[0] + in[1] + in[2];
    return;
  }
  const auto p = static_cast<int>(least_factor(n));
  if (p == n) return rader_dft(r, in, out, n, omega);
  // n = a·b, with coprime factors if there are any. Good's indexing then needs no twiddles between the two.
  int a = p;
  while (n / a % p == 0) a *= p;
  const bool coprime = a != n;
  a = coprime ? a : p;
  const int b = n / a;
  const Int q = r.z.q, omega_a = power_mod(omega, b, q), omega_b = power_mod(omega, a, q);
  Value middle[max_dft] = {}, x[max_dft] = {}, y[max_dft] = {};
  for (int j = 0; j < b; ++j) {
    for (int i = 0; i < a; ++i) x[i] = in[(i * b + j * (coprime ? a : 1)) % n];
    small_dft(r, x, y, a, omega_a);
    for (int k = 0; k < a; ++k) middle[k * b + j] = coprime ? y[k] : y[k] * power_mod(omega, j * k, q);
  }
  for (int k = 0; k < a; ++k) {
    small_dft(r, middle + k * b, y, b, omega_b);
    for (int i = 0, index = k; i < b; ++i, index += a) out[index] = y[coprime ? index % b : i];
  }
}

/// Returns what `small_dft` records.
constexpr Work small_dft_work(int n) {
  if (n <= 3) return {.sums = n == 2 ? 2 : 7, .products = n - 2};
  const auto p = static_cast<int>(least_factor(n));
  if (p != n) {
    const Work x = small_dft_work(p), y = small_dft_work(n / p);
    const int m = n / p, twiddles = m % p == 0 ? (m - 1) * (p - 1) : 0;
    return {.sums = m * x.sums + p * y.sums,
            .products = m * x.products + p * y.products + twiddles,
            .terms = m * x.terms + p * y.terms,
            .totals = m * x.totals + p * y.totals};
  }
  Work work{};
  const auto dense = [&](int size) {
    if (size > 2) {
      work.terms += size * size;
      work.totals += size;
    } else {
      work.products += size * size;
      work.sums += size * (size - 1);
    }
  };
  int size = n - 1;
  for (; size % 2 == 0; size /= 2) {
    work.sums += 2 * size;
    dense(size / 2);
  }
  dense(size);
  work.sums += 2 * size;
  return work;
}

}  // namespace polymul::detail::inline POLYMUL_ISA
