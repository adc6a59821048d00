// A ring mod a product of many primes. docs/rns.md is its manual.
#pragma once

#include <polymul/dynamic/packing.hpp>
#include <polymul/dynamic/rns/call.hpp>
#include <polymul/dynamic/rns/conversion.hpp>
#include <polymul/dynamic/rns/integers.hpp>
#include <polymul/dynamic/rns/primes.hpp>
#include <polymul/dynamic/substitution.hpp>
#include <polymul/values/mask.hpp>

namespace polymul::inline POLYMUL_ISA {

/// Z_Q[x]/(x^n + 1), where Q is the product of any basis of its primes. A result takes its operands' basis and
/// domain, unless the call names one, and `out` may be an operand. A copy of the ring is cheap, and any number
/// of threads may use one at once.
class RnsRing {
  using Size = std::size_t;
  using Word = std::uint64_t;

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
    ring.insides_ = insides_, ring.runner_ = std::move(runner);
    return ring;
  }

  Size degree() const { return limbs().n; }
  /// All its primes.
  Basis basis() const { return Basis::first(limbs().count); }
  /// 0 past the last.
  Word prime(Size place) const { return place < limbs().count ? limbs()[place].prime() : 0; }

  // In and out.

  /// Takes n integers in two's complement, each of the same number of words, the lowest first.
  Result<> from_integers(RnsPoly& out, Basis primes, detail::IntegerWords<const Word> integers) const {
    detail::RnsCall call = checks();
    const Size width = width_of(call, integers.size());
    return limbwise(call, out, primes, Domain::coefficients, [&](Size i, Word* to) {
      residues_of(limbs()[i].wide(), to, integers.data(), degree(), width);
    });
  }

  /// Returns the words that hold any centered coefficient mod a basis.
  Size integer_words(Basis primes) const {
    Size bits = 0;
    for (const Size i : primes & basis()) bits += static_cast<Size>(detail::residue_bits(prime(i)));
    return (bits + 63) >> 6;
  }

  /// Gives the coefficients in (-Q/2, Q/2), each in at least `integer_words`.
  Result<> to_integers(detail::IntegerWords<Word> integers, const RnsPart& a) const {
    detail::RnsCall call = checks();
    const Size width = width_of(call.operand(a), integers.size());
    call.need(width >= integer_words(a.basis), "each integer needs ", Word{integer_words(a.basis)}, " words, and has ", Word{width});
    return call.then([&] {
      const detail::HeapBlock digits = limbs().room(a.basis.size());
      if (!digits) return false;
      const detail::Limb* own[Basis::most_primes];
      each(a.basis, [&](Size i) {
        own[rank(a.basis, i)] = &limbs()[i];
        move_limb(i, digits.words() + rank(a.basis, i) * limbs().stored, a, Domain::coefficients);
      });
      detail::integers_of([&](Size j) -> auto& { return *own[j]; }, a.basis.size(), digits.words(), limbs().stored, integers.data(), degree(), width);
      return true;
    });
  }

  /// Takes n words for each prime in turn, as residues mod that prime.
  Result<> from_limbs(RnsPoly& out, Basis primes, Domain domain, detail::WordsIn words) const {
    detail::RnsCall call = checks();
    call.length("the array", words.size(), primes.size() * degree());
    return limbwise(call, out, primes, domain, [&](Size i, Word* to) {
      reduce_words(limbs()[i].wide(), to, words.data() + rank(primes, i) * degree(), degree());
    });
  }

  /// Each limb is packed in turn, as a DynamicRing mod its prime does it.
  Size packed_bytes(Basis primes) const {
    Size bytes = 0;
    for (const Size i : primes & basis()) bytes += detail::packed_size(degree(), detail::residue_bits(prime(i)));
    return bytes;
  }

  Result<> pack(std::span<std::uint8_t> bytes, const RnsPart& a) const {
    return checks().operand(a).length("bytes", bytes.size(), packed_bytes(a.basis)).then([&] {
      each(a.basis, [&](Size i) {
        detail::pack_words(bytes.data() + packed_bytes(a.basis & Basis::first(i)), words_of(a, i), degree(), detail::residue_bits(prime(i)));
      });
    });
  }

  /// Refuses bytes that `pack` does not give, which makes that fact public.
  Result<> unpack(RnsPoly& out, Basis primes, Domain domain, std::span<const std::uint8_t> bytes) const {
    detail::RnsCall call = checks();
    call.basis(primes).length("bytes", bytes.size(), packed_bytes(primes));
    RnsPoly value;
    std::atomic<Word> good = ~Word{0};
    if (Result<> read = limbwise(call, value, primes, domain, [&](Size i, Word* to) {
          good &= detail::unpack_words(prime(i), to, bytes.data() + packed_bytes(primes & Basis::first(i)), degree(), detail::residue_bits(prime(i)));
        }); !read)
      return detail::refusal(read.error());
    if (!declassify(Mask::from(good.load())))
      return detail::refusal("the bytes hold a residue that is not below its prime, or a spare bit that is set");
    return copy(out, value);
  }

  // Arithmetic, in either domain.

  /// With `a.at(basis)`, this drops primes.
  Result<> copy(RnsPoly& out, const RnsPart& a) const { return move(out, a, a.value->domain()); }
  /// These two copy a value that is already there.
  Result<> to_ntt(RnsPoly& out, const RnsPart& a) const { return move(out, a, Domain::ntt); }
  Result<> from_ntt(RnsPoly& out, const RnsPart& a) const { return move(out, a, Domain::coefficients); }

  Result<> add(RnsPoly& out, const RnsPart& a, const RnsPart& b) const { return add(detail::SumKind::a_plus_b, out, a, b); }
  Result<> subtract(RnsPoly& out, const RnsPart& a, const RnsPart& b) const { return add(detail::SumKind::a_minus_b, out, a, b); }
  Result<> negate(RnsPoly& out, const RnsPart& a) const { return add(detail::SumKind::minus_b, out, a, a); }

  /// The factor may be secret.
  template <detail::AnyInteger T>
    requires(sizeof(T) <= sizeof(Word))
  Result<> scale(RnsPoly& out, const RnsPart& a, T factor) const {
    Word words[] = {static_cast<Word>(detail::concealed(factor)), 0}, residues[Basis::most_primes];
    if constexpr (detail::has_sign<T>) words[1] = detail::sign_mask(words[0]);
    for (const Size i : basis()) residues_of(limbs()[i].wide(), residues + i, words, 1, 2);
    Result<> result = scale_limbs(out, a, {residues, limbs().count});
    detail::forget(words), detail::forget(residues), detail::forget(factor);
    return result;
  }

  /// Takes a factor for each prime of the ring.
  Result<> scale_limbs(RnsPoly& out, const RnsPart& a, detail::WordsIn factors) const {
    detail::RnsCall call = checks();
    call.operand(a).length("the list of factors", factors.size(), limbs().count);
    return limbwise(call, out, a.basis, a.value->domain(), [&](Size i, Word* to) {
      detail::sealed([&] { limbs()[i].modulus.scale(to, words_of(a, i), limbs()[i].residue(factors[i]), limbs().stored); });
    });
  }

  Result<> multiply(RnsPoly& out, const RnsPart& a, const RnsPart& b) const { return dot(out, {a}, {b}); }

  /// out = a·b + c.
  Result<> multiply_add(RnsPoly& out, const RnsPart& a, const RnsPart& b, const RnsPart& c) const {
    return sum(out, std::span(&a, 1), std::span(&b, 1), &c);
  }

  /// out = Σ a[i]·b[i], for two lists of up to 64 values or parts.
  template <class A = std::initializer_list<RnsPart>, class B = std::initializer_list<RnsPart>>
  Result<> dot(RnsPoly& out, const A& a, const B& b) const {
    return sum(out, std::span(std::data(a), std::size(a)), std::span(std::data(b), std::size(b)), nullptr);
  }

  /// out = a(x^k), for a public odd k.
  Result<> automorphism(RnsPoly& out, const RnsPart& a, std::int64_t k) const {
    detail::RnsCall call = checks();
    Size step = 0;
    call.operand(a).pass(detail::set_up::automorphism_step(step, k, static_cast<detail::Int>(2 * degree())));
    if (call.failed()) return call.result();
    const Domain domain = a.value->domain();
    const detail::LimbScratch scratch(limbs(), runner_, a.basis, &out == a.value ? 1 : 0);
    const detail::HeapBlock table(domain == Domain::ntt ? degree() * sizeof(std::uint32_t) : 0);
    if (call.need(scratch && table, detail::no_memory).failed()) return call.result();
    auto* const places = reinterpret_cast<std::uint32_t*>(table.bytes());
    if (domain == Domain::ntt) detail::find_points(places, limbs()[0].transform.tree().layers, true, step);
    return limbwise(call, out, a.basis, domain, [&](Size i, Word* to) {
      const Word* from = words_of(a, i);
      if (from == to) detail::copy_elements(scratch.of(i), from, degree()), from = scratch.of(i);
      domain == Domain::ntt ? detail::gather_words(to, from, places, degree())
                            : substitute_words(limbs()[i].wide(), to, from, degree(), degree(), true, 0, step);
    });
  }

  // From one basis to another.

  /// Gives the centered value under any other basis.
  Result<> convert(RnsPoly& out, const RnsPart& a, Basis to) const { return decompose({&out, 1}, a, Basis::most_primes, to); }

  /// Multiplies by the primes that a larger basis adds.
  Result<> raise(RnsPoly& out, const RnsPart& a, Basis to) const {
    detail::RnsCall call = checks();
    call.operand(a).basis(to).need(to.contains(a.basis), "raise needs a basis that holds the operand's");
    return limbwise(call, out, to, a.value->domain(), [&](Size i, Word* words) {
      if (!a.basis.contains(Basis::only(i))) return detail::clear_elements(words, degree());
      limbs()[i].modulus.scale(words, words_of(a, i), product_mod(limbs(), to - a.basis, limbs()[i]), limbs().stored);
    });
  }

  /// Divides by the primes that a smaller basis lacks, and rounds.
  Result<> rescale(RnsPoly& out, const RnsPart& a, Basis to) const {
    detail::RnsCall call = checks();
    call.operand(a).need(!to.empty(), "rescale needs a prime to keep");
    if (call.need(a.basis.contains(to), "rescale needs a basis within the operand's").failed()) return call.result();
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
        const detail::ScaledWords terms[] = {{words_of(a, i), inverse, limb.prime()},
                                             {scratch.of(i), limb.prime() - inverse, limb.prime()}};
        limb.modulus.combine({detail::words_of(out, i), terms, nullptr, limbs().stored});
      });
    });
  }
  /// Divides by the last prime.
  Result<> rescale(RnsPoly& out, const RnsPart& a) const { return rescale(out, a, a.basis.without_last()); }

  // Digits. Digit j is the centered value mod the primes whose places are from j·width to before (j + 1)·width.

  /// Returns how many a value mod this basis has, or 0 for a width that is not from 1 to 64.
  Size digits(Basis primes, Size width) const {
    return width >= 1 && width <= Basis::most_primes ? detail::BaseConversion::digits(primes & basis(), width) : 0;
  }

  /// Gives each digit under the basis `to`. If there are several, none may be `a`.
  Result<> decompose(std::span<RnsPoly> out, const RnsPart& a, Size width, Basis to) const {
    detail::RnsCall call = checks();
    admit_digits(call, a, width).length("the list of digits", out.size(), digits(a.basis, width));
    for (const RnsPoly& digit : out) call.need(out.size() == 1 || &digit != a.value, "a digit may not be the operand");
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

  /// out[k] = Σ digit j · key[j][k] under the basis `to`, as in switching keys. The key is transformed, and may
  /// have more rows and more primes. The results are transformed, and may be none of the operands.
  template <class Key>
  Result<> gadget_product(std::span<RnsPoly> out, const RnsPart& a, Size width, const Key& key, Basis to) const {
    detail::RnsCall call = checks();
    const Size count = digits(a.basis, width);
    admit_digits(call, a, width).need(std::size(key) >= count, "the key needs a row for each of ", Word{count}, " digits");
    const auto entry = [&](Size j, Size k) -> const RnsPoly& { return std::data(std::data(key)[j])[k]; };
    for (Size j = 0; j < count && !call.failed(); ++j) {
      call.length("each row of the key", std::size(std::data(key)[j]), out.size());
      for (Size k = 0; k < out.size() && !call.failed(); ++k) {
        call.operand(entry(j, k).at(to)).need(entry(j, k).domain() == Domain::ntt, "the key must be transformed");
        for (const RnsPoly& result : out) call.need(&result != a.value && &result != &entry(j, k), "a result may not be an operand");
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
        conversion.multiply_digits(i, out.size(), factor, [&](Size k) { return detail::words_of(out[k], i); }, scratch.of(i));
      });
    });
  }

 private:
  friend struct detail::Insides;
  RnsRing() = default;

  const detail::Limbs& limbs() const { return *insides_; }
  detail::RnsCall checks() const { return detail::RnsCall(insides_); }
  static Size rank(Basis primes, Size place) { return (primes & Basis::first(place)).size(); }
  static const Word* words_of(const RnsPart& a, Size place) { return detail::words_of(a, place); }

  Size width_of(detail::Checks& call, Size words) const {
    const Size width = words >> detail::twos_in(static_cast<detail::Int>(degree()));
    call.need(width > 0 && width * degree() == words, "the integers need a length that is a multiple of ", Word{degree()}, ", and have ", Word{words});
    return width;
  }

  static detail::Checks& admit_digits(detail::RnsCall& call, const RnsPart& a, Size width) {
    return call.operand(a).need(width >= 1 && width <= Basis::most_primes, "a digit has from 1 to 64 primes, not ", Word{width});
  }

  template <class Task>
  void each(Basis primes, const Task& task) const {
    detail::for_limbs(runner_, primes, task);
  }

  /// Calls `task(place, words)` to write each limb of the result.
  template <class Task>
  Result<> limbwise(detail::RnsCall& call, RnsPoly& out, Basis primes, Domain domain, const Task& task) const {
    return call.give(out, primes, domain, [&] { each(primes, [&](Size i) { task(i, detail::words_of(out, i)); }); });
  }

  void move_limb(Size i, Word* to, const RnsPart& a, Domain domain) const {
    const Word* const from = words_of(a, i);
    if (a.value->domain() == domain) return from != to ? detail::copy_elements(to, from, degree()) : void();
    domain == Domain::ntt ? limbs()[i].transform.forward(to, to, from) : limbs()[i].transform.inverse(to, to, from);
  }

  Result<> move(RnsPoly& out, const RnsPart& a, Domain domain) const {
    return limbwise(checks().operand(a), out, a.basis, domain, [&](Size i, Word* to) { move_limb(i, to, a, domain); });
  }

  Result<> add(detail::SumKind kind, RnsPoly& out, const RnsPart& a, const RnsPart& b) const {
    return limbwise(checks().operand(a).operand(b, a), out, a.basis, a.value->domain(), [&](Size i, Word* to) {
      add_words(prime(i), kind, to, words_of(a, i), words_of(b, i), degree());
    });
  }

  template <class A, class B>
  Result<> sum(RnsPoly& out, std::span<A> a, std::span<B> b, const RnsPart* addend) const {
    detail::RnsCall call = checks();
    call.need(!a.empty() && a.size() <= Basis::most_primes, "a sum takes from 1 to 64 products, not ", Word{a.size()});
    if (call.length("the list b", b.size(), a.size()).failed()) return call.result();
    const RnsPart first = a[0];
    for (Size t = 0; t < a.size(); ++t) call.operand(a[t], first).operand(b[t], first);
    if (addend != nullptr) call.operand(*addend, first);
    if (call.failed()) return call.result();
    const Domain domain = first.value->domain();
    const Size stored = limbs().stored;
    const detail::LimbScratch scratch(limbs(), runner_, first.basis, domain == Domain::ntt ? 0 : a.size() > 1 ? 3 : 2);
    call.need(static_cast<bool>(scratch), detail::no_memory);
    return limbwise(call, out, first.basis, domain, [&](Size i, Word* to) {
      const detail::Limb& limb = limbs()[i];
      const Word* const rest = addend != nullptr ? words_of(*addend, i) : nullptr;
      detail::WordFactors terms[Basis::most_primes];
      for (Size t = 0; t < a.size(); ++t) terms[t] = {words_of(a[t], i), words_of(b[t], i)};
      if (domain == Domain::ntt) return limb.modulus.dot({to, {terms, a.size()}, rest, stored});

      Word *const x = scratch.of(i), *const y = x + stored, *const total = a.size() > 1 ? y + stored : x;
      const detail::WordFactors images{x, y};
      for (Size t = 0; t < a.size(); ++t) {
        limb.transform.forward(x, x, terms[t].a), limb.transform.forward(y, y, terms[t].b);
        limb.modulus.dot({total, {&images, 1}, t > 0 ? total : nullptr, stored});
      }
      limb.transform.inverse(rest != nullptr ? total : to, total, total);
      if (rest != nullptr) add_words(limb.prime(), detail::SumKind::a_plus_b, to, total, rest, degree());
    });
  }

  detail::Shared<detail::Limbs> insides_;
  LimbRunner runner_;
};

}  // namespace polymul::inline POLYMUL_ISA
