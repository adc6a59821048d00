// What the checks of a recorded plan have found so far.
#pragma once

#include <polymul/arith/modular.hpp>
#include <polymul/support/text.hpp>
#include <polymul/verify/report.hpp>

namespace polymul::detail::inline POLYMUL_ISA::proof {

enum class Claim : std::uint8_t { overflow, exactness, product };

struct Findings {
  Message fault{};  ///< The first.
  Claim failed = Claim::overflow;

  Huge peak = 0;         ///< The magnitude that comes nearest the limit of a lane that must not wrap,
  int lane_bits = 16;    ///< and that lane's width.
  int primes_used = -1;  ///< How much of other primes' range the integers take, in percent, if there are any.
  int spare_bits = -1;   ///< The valid bits that a division by 2^k leaves unused, if there is one.
  Int points = 0;        ///< The most at which an identity was tested.
  bool on_basis = true;  ///< True if each was tested on a whole basis.

  bool sound() const { return fault.empty(); }

  void note(Claim claim, const Message& cause) {
    if (sound()) {
      fault = cause;
      failed = claim;
    }
  }

  void note_peak(Huge magnitude, int bits) {
    if (magnitude << lane_bits > peak << bits) {
      peak = magnitude;
      lane_bits = bits;
    }
  }

  Verification report(const VerifyOptions& options) const {
    const auto line = [](Claim claim, const Message& text) {
      constexpr const char* names[] = {"overflow: ", "exactness: ", "product: "};
      return std::string(names[static_cast<int>(claim)]) + text.chars + "\n";
    };
    if (!sound()) return {false, line(failed, fault)};
    const Message overflow = peak == 0 ? say("none but where lanes are meant to wrap")
                                       : say("none; values reach ", peak, " in ", lane_bits, "-bit lanes");
    const Message exactness =
        primes_used >= 0  ? say("the integers take at most ", primes_used + 1, "% of the primes' range")
        : spare_bits >= 0 ? say("divisions by 2 leave ", spare_bits, " valid bits to spare")
                          : say("the plan neither switches its modulus nor divides");
    const Message product =
        on_basis ? say("right on a whole basis")
                 : say("right at ", points, " random points, which miss an error with a chance below 2^-",
                       options.error_bits);
    return {true, line(Claim::overflow, overflow) + line(Claim::exactness, exactness) +
                      line(Claim::product, product)};
  }
};

}  // namespace polymul::detail::inline POLYMUL_ISA::proof
