// NTRU-HPS and NTRU-HRSS, as in "NTRU: Algorithm Specifications and Supporting Documentation" (round 3). An
// example, which has had no audit.
#pragma once

#include <array>
#include <bit>
#include <numeric>

#include <polymul/invert/inverse.hpp>
#include <polymul/operations/monomial.hpp>
#include <polymul/operations/norm.hpp>
#include <polymul/operations/packing.hpp>
#include <polymul/products/multiply.hpp>
#include <polymul/schemes/ntru.hpp>
#include <polymul/values/compare.hpp>

#include "core.hpp"
#include "keccak.hpp"

namespace schemes::ntru {

namespace pm = polymul;

template <class P>
class Algorithms {
  using Rq = typename P::Rq;
  using Sq = typename P::Sq;
  using S3 = typename P::S3;
  using Ternary = typename P::Ternary;
  using Element = pm::Poly<Rq>;

  static constexpr bool hps = requires { typename P::FixedType; };
  /// The type of g and of m.
  using Second = decltype([] {
    if constexpr (hps)
      return typename P::FixedType();
    else
      return Ternary();
  }());
  static constexpr int log_q = std::countr_zero(std::uint64_t{P::q});
  static constexpr std::size_t s3_bytes = pm::ntru::ternary_bytes<S3>,
                               rq_bytes = pm::ntru::sum_zero_bytes<Rq>,
                               sq_bytes = pm::packed_bytes<Sq, log_q>, key_bytes = 32;

  static Ternary ternary(const pm::Poly<S3>& a) {
    Ternary lifted;
    static_cast<void>(lifted.assign(pm::lift<Rq>(a)));  // It is ternary.
    return lifted;
  }

  /// Sample_fg if `for_key`, and otherwise Sample_rm.
  static void sample_pair(Ternary& a, Second& b, RandomSource auto& random, bool for_key) {
    constexpr std::size_t iid_bytes = pm::ntru::sample_ternary_bytes<Rq>;
    Array<iid_bytes + (hps ? pm::ntru::sample_fixed_type_bytes<Rq> : iid_bytes)> coins;
    random.fill(coins);
    const auto iid = for_key && !hps ? pm::ntru::sample_ternary_plus<Rq> : pm::ntru::sample_ternary<Rq>;
    iid(a, View(coins).first(iid_bytes));
    if constexpr (hps) {
      pm::ntru::sample_fixed_type(b, View(coins).subspan(iid_bytes));
    } else {
      iid(b, View(coins).subspan(iid_bytes));
    }
  }

  static Element lift_message(const pm::Poly<S3>& m) {
    if constexpr (hps) {
      return pm::lift<Rq>(m);
    } else {
      return pm::ntru::lift_hrss<Rq>(m);
    }
  }

  /// NTRU-HRSS allows any message. NTRU-HPS allows only those of its fixed type.
  static pm::Mask is_message(const pm::Poly<S3>& m) {
    if constexpr (hps) {
      std::array<std::int16_t, P::n> c;
      m.copy_centered_to(c);
      const int sum = std::accumulate(c.begin(), c.end(), 0);
      return ~(pm::Mask::from(sum) | pm::Mask::from(pm::weight(m) - P::weight));
    } else {
      return ~pm::Mask{};
    }
  }

  /// The product over the integers is within ±n, so it is exact in Rq.
  static pm::Poly<S3> multiply_in_s3(const pm::Poly<S3>& a, const pm::Poly<S3>& b) {
    static_assert(P::n < P::q / 2);
    return pm::lift<S3>(ternary(a) * ternary(b));
  }

  /// NTRU-HPS has a small enough q that a third kernel would gain nothing.
  static void multiply_by_ternary(Element& a, const std::conditional_t<hps, Element, Ternary>& b) { a *= b; }

  static Array<2 * s3_bytes> packed(const pm::Poly<S3>& r, const pm::Poly<S3>& m) {
    Array<2 * s3_bytes> bytes;
    pm::ntru::pack_ternary(part<s3_bytes>(bytes, 0), r);
    pm::ntru::pack_ternary(part<s3_bytes>(bytes, 1), m);
    return bytes;
  }

 public:
  static constexpr std::size_t public_key_bytes = rq_bytes,
                               secret_key_bytes = 2 * s3_bytes + sq_bytes + key_bytes,
                               ciphertext_bytes = rq_bytes;
  static constexpr Frames frames{.generation = 30 * sizeof(Element),
                                 .encapsulation = 9 * sizeof(Element),
                                 .decapsulation = 20 * sizeof(Element)};

  static void generate(Out public_key, Out secret_key, RandomSource auto& random) {
    for (;;) {
      // The specification's g is g0, or (x - 1)·g0 in NTRU-HRSS, and it always comes with a factor 3.
      Ternary f;
      Second sampled;
      sample_pair(f, sampled, random, true);
      const Ternary& g0 = sampled;
      const auto with_factors = [](const Element& a) { return 3 * (hps ? a : pm::shift(a, 1) - a); };

      pm::Poly<Sq> inverse;
      pm::Poly<S3> fp;
      const pm::Mask invertible =
          pm::invert(inverse, pm::lift<Sq>(with_factors(g0 * f))) & pm::invert(fp, pm::lift<S3>(f));
      if (!pm::declassify(invertible)) continue;  // Only if f or g is zero.
      const Element v = pm::lift<Rq>(inverse);

      pm::ntru::pack_sum_zero(public_key, v * with_factors(with_factors(g0 * g0)));
      put(secret_key, packed(pm::lift<S3>(f), fp));
      pm::pack<log_q>(take(secret_key, sq_bytes), pm::lift<Sq>(v * (f * f)));
      random.fill(secret_key);
      return;
    }
  }

  static bool encapsulate(Out ciphertext, Out key, View public_key, RandomSource auto& random) {
    Element h;
    if (!pm::declassify(pm::ntru::unpack_sum_zero(h, public_key))) return false;
    Ternary r;
    Second sampled;
    sample_pair(r, sampled, random, false);
    const auto m = pm::lift<S3>(sampled);
    sha3_256(key, {packed(pm::lift<S3>(r), m)});
    multiply_by_ternary(h, r);
    if constexpr (hps)
      h += sampled;
    else
      h += lift_message(m);
    pm::ntru::pack_sum_zero(ciphertext, h);
    return true;
  }

  static bool decapsulate(Out key, View secret_key, View ciphertext) {
    pm::Poly<S3> f, fp;
    pm::Poly<Sq> hq;
    pm::Mask well_formed = pm::ntru::unpack_ternary(f, take(secret_key, s3_bytes));
    well_formed = well_formed & pm::ntru::unpack_ternary(fp, take(secret_key, s3_bytes));
    well_formed = well_formed & pm::unpack<log_q>(hq, take(secret_key, sq_bytes));
    if (!pm::declassify(well_formed)) return false;

    Element c;
    const pm::Mask canonical = pm::ntru::unpack_sum_zero(c, ciphertext);
    Element cf = c;
    multiply_by_ternary(cf, ternary(f));
    const auto m = multiply_in_s3(pm::lift<S3>(cf), fp);
    const auto r = pm::lift<Sq>((c - lift_message(m)) * pm::lift<Rq>(hq));
    // These hold exactly when encrypting (r, m) again would give the ciphertext.
    const pm::Mask valid = canonical & is_message(m) & pm::within(r, 1);

    Array<key_bytes> rejection;
    sha3_256(key, {packed(pm::lift<S3>(r), m)});
    sha3_256(rejection, {secret_key, ciphertext});
    replace_unless(valid, key, rejection);
    return true;
  }
};

/// P is a parameter set, such as `polymul::ntru::Hps2048677`.
template <class P>
using Core = KemCore<Algorithms<P>>;

}  // namespace schemes::ntru
