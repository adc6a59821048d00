// The members of an RnsRing that make values, move them between the domains, and give them back.
#pragma once

#include <polymul/dynamic/packing.hpp>
#include <polymul/dynamic/rns/call.hpp>
#include <polymul/dynamic/rns/integers.hpp>
#include <polymul/dynamic/rns/runner.hpp>
#include <polymul/values/mask.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class RnsValues {
 protected:
  using Size = std::size_t;
  using Word = std::uint64_t;

 public:
  Size degree() const { return limbs().n; }
  /// All its primes.
  Basis basis() const { return Basis::first(limbs().count); }
  /// 0 past the last.
  Word prime(Size place) const { return place < limbs().count ? limbs()[place].prime() : 0; }

  /// Takes n integers in two's complement, each of `width` words, the lowest first.
  Result<> from_integers(RnsPoly& out, Basis primes, IntegerWords<const Word> integers,
                         Size width = 1) const {
    RnsCall call = checks();
    admit_integers(call, integers.size(), width);
    return limbwise(call, out, primes, Domain::coefficients, [&](Size i, Word* to) {
      residues_of(limbs()[i].wide(), to, integers.data(), degree(), width);
    });
  }

  /// Returns the words that hold any centered coefficient mod a basis.
  Size integer_words(Basis primes) const {
    const Basis own = primes & basis();
    Size bits = 0;
    for (const Size i : own) bits += static_cast<Size>(residue_bits(prime(i)));
    return (bits + 63) >> 6;
  }

  /// Gives the coefficients in (-Q/2, Q/2), each in a `width` of at least `integer_words`.
  Result<> to_integers(IntegerWords<Word> integers, const RnsPart& a, Size width = 1) const {
    RnsCall call = checks();
    admit_integers(call.operand(a), integers.size(), width);
    call.need(width >= integer_words(a.basis), "each integer needs ", Word{integer_words(a.basis)},
              " words, and has ", Word{width});
    return call.then([&] {
      const HeapBlock digits = limbs().room(a.basis.size());
      if (!digits) return false;
      const Limb* own[Basis::most_primes];
      each(a.basis, [&](Size i) {
        own[rank(a.basis, i)] = &limbs()[i];
        move_limb(i, digits.words() + rank(a.basis, i) * limbs().stored, a, Domain::coefficients);
      });
      integers_of([&](Size j) -> auto& { return *own[j]; }, a.basis.size(), digits.words(), limbs().stored,
                  integers.data(), degree(), width);
      return true;
    });
  }

  /// Takes n words for each prime in turn, as residues mod that prime.
  Result<> from_limbs(RnsPoly& out, Basis primes, Domain domain, WordsIn words) const {
    RnsCall call = checks();
    call.length("the array", words.size(), primes.size() * degree());
    return limbwise(call, out, primes, domain, [&](Size i, Word* to) {
      reduce_words(limbs()[i].wide(), to, words.data() + rank(primes, i) * degree(), degree());
    });
  }

  /// Each limb is packed in turn, as a DynamicRing mod its prime does it.
  Size packed_bytes(Basis primes) const {
    const Basis own = primes & basis();
    Size bytes = 0;
    for (const Size i : own) bytes += packed_size(degree(), residue_bits(prime(i)));
    return bytes;
  }

  Result<> pack(std::span<std::uint8_t> bytes, const RnsPart& a) const {
    return checks().operand(a).length("bytes", bytes.size(), packed_bytes(a.basis)).then([&] {
      each(a.basis, [&](Size i) {
        pack_words(bytes.data() + packed_bytes(a.basis & Basis::first(i)), words_of(a, i), degree(),
                   residue_bits(prime(i)));
      });
    });
  }

  /// Refuses bytes that `pack` does not give, which makes that fact public.
  Result<> unpack(RnsPoly& out, Basis primes, Domain domain, std::span<const std::uint8_t> bytes) const {
    RnsCall call = checks();
    call.basis(primes).length("bytes", bytes.size(), packed_bytes(primes));
    RnsPoly value;
    Word faults[Basis::most_primes] = {}, any = 0;
    const Result<> read = limbwise(call, value, primes, domain, [&](Size i, Word* to) {
      const Byte* const fields = bytes.data() + packed_bytes(primes & Basis::first(i));
      faults[i] = ~unpack_words(prime(i), to, fields, degree(), residue_bits(prime(i)));
    });
    if (!read) return refusal(read.error());
    for (const Word fault : faults) any |= fault;
    if (declassify(Mask::from(any)))
      return refusal("the bytes hold a residue that is not below its prime, or a spare bit that is set");
    return copy(out, value);
  }

  /// With `a.at(basis)`, this drops primes.
  Result<> copy(RnsPoly& out, const RnsPart& a) const { return move(out, a, a.value->domain()); }
  /// These two copy a value that is already there.
  Result<> to_ntt(RnsPoly& out, const RnsPart& a) const { return move(out, a, Domain::ntt); }
  Result<> from_ntt(RnsPoly& out, const RnsPart& a) const { return move(out, a, Domain::coefficients); }

 protected:
  friend struct Insides;
  RnsValues() = default;

  const Limbs& limbs() const { return *insides_; }
  RnsCall checks() const { return RnsCall(insides_); }

  template <class Task>
  void each(Basis primes, const Task& task) const {
    for_limbs(runner_, primes, task);
  }

  /// Calls `task(place, words)` to write each limb of the result.
  template <class Task>
  Result<> limbwise(RnsCall& call, RnsPoly& out, Basis primes, Domain domain, const Task& task) const {
    return call.give(out, primes, domain, [&] { each(primes, [&](Size i) { task(i, words_of(out, i)); }); });
  }

  Shared<Limbs> insides_;
  LimbRunner runner_;

 private:
  void admit_integers(Checks& call, Size words, Size width) const {
    call.need(width >= 1 && width <= SIZE_MAX >> twos_in(max_degree), "an integer cannot have ", Word{width},
              " words");
    call.length("the array of integers", words, width * degree());
  }

  void move_limb(Size i, Word* to, const RnsPart& a, Domain domain) const {
    const Word* const from = words_of(a, i);
    if (a.value->domain() == domain) {
      if (from != to) copy_elements(to, from, degree());
    } else if (domain == Domain::ntt) {
      limbs()[i].transform.forward(to, to, from);
    } else {
      limbs()[i].transform.inverse(to, to, from);
    }
  }

  Result<> move(RnsPoly& out, const RnsPart& a, Domain domain) const {
    return limbwise(checks().operand(a), out, a.basis, domain,
                    [&](Size i, Word* to) { move_limb(i, to, a, domain); });
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA
