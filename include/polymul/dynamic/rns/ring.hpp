// A ring mod a product of many primes, and its ways from one basis to another. docs/reference/rns.md is its
// manual.
#pragma once

#include <polymul/dynamic/rns/arithmetic.hpp>
#include <polymul/dynamic/rns/conversion.hpp>
#include <polymul/dynamic/rns/primes.hpp>

namespace polymul::inline POLYMUL_ISA {

/// Z_Q[x]/(x^n + 1), where Q is the product of any basis of its primes. A result takes its operands' basis
/// and domain, unless the call names one, and `out` may be an operand. A copy of the ring is cheap, and any
/// number of threads may use one at once.
class RnsRing : public detail::RnsArithmetic {
 public:
  /// The degree is a power of two, and each prime is 1 mod twice that.
  template <detail::AnyInteger T, class Primes = std::initializer_list<Word>>
  static Result<RnsRing> make(const Primes& primes, T degree) {
    RnsRing ring;
    const auto cause = detail::set_up::make_rns(ring.insides_, primes, detail::ModulusArgument(degree).value);
    if (!cause.empty()) return cause;
    return ring;
  }

  /// Returns this ring, with each operation's limbs handed to a runner.
  RnsRing run_by(LimbRunner runner) const {
    RnsRing ring;
    ring.insides_ = insides_;
    ring.runner_ = std::move(runner);
    return ring;
  }

  /// Gives the centered value under any other basis. From several primes, a coefficient within Q/2^23 of -Q/2
  /// may come out Q higher. So may a digit, and the remainder that `rescale` drops.
  Result<> convert(RnsPoly& out, const RnsPart& a, Basis to) const {
    return decompose({&out, 1}, a, Basis::most_primes, to);
  }

  /// Multiplies by the primes that a larger basis adds.
  Result<> raise(RnsPoly& out, const RnsPart& a, Basis to) const {
    detail::RnsCall call = checks();
    call.operand(a).basis(to).need(to.contains(a.basis), "raise needs a basis that holds the operand's");
    return limbwise(call, out, to, a.value->domain(), [&](Size i, Word* words) {
      if (!a.basis.contains(Basis::only(i))) return detail::clear_elements(words, degree());
      limbs()[i].modulus.scale(words, detail::words_of(a, i), product_mod(limbs(), to - a.basis, limbs()[i]),
                               limbs().stored);
    });
  }

  /// Divides by the primes that a smaller basis lacks, and rounds.
  Result<> rescale(RnsPoly& out, const RnsPart& a, Basis to) const {
    detail::RnsCall call = checks();
    call.operand(a).need(!to.empty(), "rescale needs a prime to keep");
    if (call.need(a.basis.contains(to), "rescale needs a basis within the operand's").failed())
      return call.result();
    if (to == a.basis) return copy(out, a);
    const Domain domain = a.value->domain();
    const detail::BaseConversion remainder(limbs(), a.value->at(a.basis - to), Basis::most_primes);
    const detail::LimbScratch scratch(limbs(), runner_, to, 1);
    call.need(remainder && scratch, detail::no_memory);
    return call.give(out, to, domain, [&] {
      remainder.prepare(runner_);
      each(to, [&](Size i) {
        // Less its centered remainder, a is a multiple of those primes.
        const detail::Limb& limb = limbs()[i];
        const Word inverse = reciprocal_of(limb.wide(), product_mod(limbs(), a.basis - to, limb));
        remainder.write(0, i, scratch.of(i));
        const detail::ScaledWords terms[] = {{detail::words_of(a, i), inverse, limb.prime()},
                                             {scratch.of(i), limb.prime() - inverse, limb.prime()}};
        limb.modulus.combine({detail::words_of(out, i), terms, nullptr, limbs().stored});
      });
    });
  }
  /// Divides by the last prime.
  Result<> rescale(RnsPoly& out, const RnsPart& a) const { return rescale(out, a, a.basis.without_last()); }

  // Digits. Digit j is the centered value mod the primes whose places are in [j·width, (j + 1)·width).

  /// Returns how many a value mod this basis has, or 0 for a width that is not from 1 to 64.
  Size digits(Basis primes, Size width) const {
    return width >= 1 && width <= Basis::most_primes ? detail::BaseConversion::digits(primes & basis(), width)
                                                     : 0;
  }

  /// Gives each digit under the basis `to`. If there are several, none may be `a`.
  Result<> decompose(std::span<RnsPoly> out, const RnsPart& a, Size width, Basis to) const {
    detail::RnsCall call = checks();
    admit_digits(call, a, width).length("the list of digits", out.size(), digits(a.basis, width));
    for (const RnsPoly& digit : out)
      call.need(out.size() == 1 || &digit != a.value, "a digit may not be the operand");
    if (call.failed()) return call.result();
    const Domain domain = a.value->domain();
    const detail::BaseConversion conversion(limbs(), a, width);
    call.need(static_cast<bool>(conversion), detail::no_memory);
    return call.give(out, to, domain, [&] {
      conversion.prepare(runner_);
      each(to, [&](Size i) {
        for (Size j = 0; j < out.size(); ++j) conversion.write(j, i, detail::words_of(out[j], i));
      });
    });
  }

  /// out[k] = Σ digit j · key[j][k] under the basis `to`, as in switching keys. The key is transformed, and
  /// may have more rows and more primes. The results are transformed, and may be none of the operands.
  template <class Key>
  Result<> gadget_product(std::span<RnsPoly> out, const RnsPart& a, Size width, const Key& key,
                          Basis to) const {
    detail::RnsCall call = checks();
    const Size count = digits(a.basis, width);
    admit_digits(call, a, width)
        .need(std::size(key) >= count, "the key needs a row for each of ", Word{count}, " digits");
    const auto entry = [&](Size j, Size k) -> const RnsPoly& { return std::data(std::data(key)[j])[k]; };
    for (Size j = 0; j < count && !call.failed(); ++j) {
      call.length("each row of the key", std::size(std::data(key)[j]), out.size());
      for (Size k = 0; k < out.size() && !call.failed(); ++k) {
        call.operand(entry(j, k).at(to))
            .need(entry(j, k).domain() == Domain::ntt, "the key must be transformed");
        for (const RnsPoly& result : out)
          call.need(&result != a.value && &result != &entry(j, k), "a result may not be an operand");
      }
    }
    if (call.failed()) return call.result();
    const detail::BaseConversion conversion(limbs(), a, width);
    const detail::LimbScratch scratch(limbs(), runner_, to, 1);
    call.need(conversion && scratch, detail::no_memory);
    return call.give(out, to, Domain::ntt, [&] {
      conversion.prepare(runner_);
      each(to, [&](Size i) {
        const auto factor = [&](Size j, Size k) { return detail::words_of(entry(j, k), i); };
        conversion.multiply_digits(
            i, out.size(), factor, [&](Size k) { return detail::words_of(out[k], i); }, scratch.of(i));
      });
    });
  }

 private:
  RnsRing() = default;

  static detail::Checks& admit_digits(detail::RnsCall& call, const RnsPart& a, Size width) {
    return call.operand(a).need(width >= 1 && width <= Basis::most_primes,
                                "a digit has from 1 to 64 primes, not ", Word{width});
  }
};

}  // namespace polymul::inline POLYMUL_ISA
