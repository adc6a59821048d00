// Overloads that catch the usual mistakes, so that each gets one sentence instead of a list of candidates.
// They cannot be called, so a `requires` expression still sees that the mistake does not compile.
#pragma once

#include <polymul/support/ranges.hpp>
#include <polymul/support/text.hpp>
#include <polymul/values/operand.hpp>

namespace polymul {
namespace detail {

/// An overload looks for a set of these, and reports the first that it finds.
namespace mistake {
inline constexpr unsigned optional = 1, text = 2, pointer = 4, rings = 8, domains = 16, prepared = 32,
                          view = 64;
}  // namespace mistake

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are attributes, declarations and lists of types
#define POLYMUL_EACH_MISTAKE(SAY, FOUND)                                                                     \
  SAY(FOUND, optional, "polymul: check the std::optional, and pass its .value()")                            \
  SAY(FOUND, text, "polymul: coefficients are integers, not text; write {1, 1} for x + 1")                   \
  SAY(FOUND, pointer, "polymul: a pointer has no length; pass std::span(pointer, length)")                   \
  SAY(FOUND, rings, "polymul: the operands are of different rings; move one with lift")                      \
  SAY(FOUND, domains, "polymul: an Ntt combines only with an Ntt of its own type; use Ntt::from or to_poly") \
  SAY(FOUND, prepared,                                                                                       \
      "polymul: a Prepared is only for products of elements; use the element that it came from")             \
  SAY(FOUND, view, "polymul: this operation takes no view; use Poly::from on its array")

template <class T>
concept LibraryValue = Multiplicand<T> || Transformed<T> || AnyView<T>;

template <class T>
inline constexpr bool is_optional_value = false;
template <class T>
inline constexpr bool is_optional_value<std::optional<T>> = LibraryValue<T>;

template <class T>
concept Character = std::same_as<T, char> || std::same_as<T, wchar_t> || std::same_as<T, char8_t> ||
                    std::same_as<T, char16_t> || std::same_as<T, char32_t>;

/// A string, or what a literal one is. Its characters are integers, but nobody means their codes.
template <class T>
concept IsText = (std::is_array_v<T> && Character<std::remove_cv_t<std::remove_extent_t<T>>>) ||
                 requires { requires Character<typename T::traits_type::char_type>; };

/// The entry of a vector or a matrix, or T itself.
template <class T>
struct Innermost {
  using Type = T;
};
template <class T>
  requires(!LibraryValue<T>) && requires(const T& list) {
    list[0];
    std::size(list);
  }
struct Innermost<T> : Innermost<std::remove_cvref_t<decltype(std::declval<const T&>()[0])>> {};

template <class A, class B>
constexpr unsigned mistakes_between() {
  if constexpr (!LibraryValue<A> || !LibraryValue<B>) {
    return 0;
  } else if constexpr (!std::same_as<typename A::ring, typename B::ring>) {
    return mistake::rings;
  } else {
    return Transformed<ValueOf<A>> && !std::same_as<ValueOf<A>, ValueOf<B>> ? mistake::domains : 0;
  }
}

// NOLINTBEGIN(misc-redundant-expression): two arguments may have one type
template <class A, class... All>
inline constexpr unsigned mistakes_with =
    (is_optional_value<A> ? mistake::optional : 0) | (IsText<A> ? mistake::text : 0) |
    (std::is_pointer_v<A> ? mistake::pointer : 0) |
    (Multiplicand<A> && !Polynomial<A> && !AnyView<A> ? mistake::prepared : 0) |
    (AnyView<A> ? mistake::view : 0) | (mistakes_between<A, All>() | ...);

template <class... Given>
inline constexpr unsigned mistakes_among = (0U | ... | mistakes_with<Given, Given...>);
// NOLINTEND(misc-redundant-expression)

constexpr unsigned first_of(unsigned mistakes) { return mistakes & (0 - mistakes); }

/// What a refused call returns. It converts to anything, so that the refusal is the only error.
struct Refused {
  template <class T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

// POLYMUL_REFUSE(PARAMETERS, FOUND, DECLARATION...) declares an overload for where FOUND, a set of mistakes,
// is not empty. Clang shows an attribute's sentence, and g++ the template arguments of a deleted function.
#define POLYMUL_UNWRAP(...) __VA_ARGS__
#ifdef __clang__
#define POLYMUL_SAY(FOUND, KIND, SENTENCE) \
  __attribute__((diagnose_if(detail::first_of(FOUND) == detail::mistake::KIND, SENTENCE, "error")))
#define POLYMUL_REFUSE(PARAMETERS, FOUND, ...) \
  template <POLYMUL_UNWRAP PARAMETERS>         \
    requires((FOUND) != 0)                     \
  __VA_ARGS__ POLYMUL_EACH_MISTAKE(POLYMUL_SAY, FOUND)
// Clang ignores the attribute in a conversion. It shows the line that uses this, so put the sentence there.
#define POLYMUL_REFUSE_OPTIONAL(CLASS) \
  template <detail::LibraryValue T>    \
  CLASS(const std::optional<T>&) = delete
#else
#define POLYMUL_SAY(FOUND, KIND, SENTENCE) first_of(FOUND) == mistake::KIND ? Message{SENTENCE}:
template <unsigned Found>
inline constexpr Message sentence_for = POLYMUL_EACH_MISTAKE(POLYMUL_SAY, Found) Message{};
#define POLYMUL_REFUSE(PARAMETERS, FOUND, ...)                                                 \
  template <POLYMUL_UNWRAP PARAMETERS, detail::Message Sentence = detail::sentence_for<FOUND>> \
    requires((FOUND) != 0)                                                                     \
  __VA_ARGS__ = delete
#define POLYMUL_REFUSE_OPTIONAL(CLASS) \
  POLYMUL_REFUSE((class T), detail::mistakes_among<std::optional<T>>, CLASS(const std::optional<T>&))
#endif

/// Refuses those of `KINDS` in a member function of any arguments.
#define POLYMUL_REFUSE_MEMBER(KINDS, ...) \
  POLYMUL_REFUSE((class... Given), (detail::mistakes_among<Given...> & detail::KINDS), __VA_ARGS__)

inline constexpr unsigned in_any_call = mistake::optional,
                          in_integers = mistake::optional | mistake::text | mistake::pointer,
                          in_buffers = mistake::pointer,
                          in_conversions = mistake::optional | mistake::prepared | mistake::view,
                          in_one_ring = in_conversions | mistake::rings,
                          in_bytes = in_conversions | mistake::pointer,
                          in_packing = in_bytes & ~mistake::view,
                          in_products = mistake::optional | mistake::rings | mistake::domains,
                          in_sums = in_products | mistake::prepared | mistake::view,
                          in_comparisons = in_sums & ~mistake::optional;

}  // namespace detail

#define POLYMUL_REFUSE_OPERATOR(NAME, KINDS)                                         \
  POLYMUL_REFUSE((class A, class B), (detail::mistakes_among<A, B> & detail::KINDS), \
                 detail::Refused NAME(const A&, const B&))
/// EXPLICIT is the kind of template argument that a call may give: `class` or `auto`.
#define POLYMUL_REFUSE_CALL(NAME, EXPLICIT, KINDS)                                                  \
  POLYMUL_REFUSE((EXPLICIT..., class... Given), (detail::mistakes_among<Given...> & detail::KINDS), \
                 detail::Refused NAME(const Given&...))
#define POLYMUL_REFUSE_LISTS(NAME, KINDS)                                                        \
  POLYMUL_REFUSE((class..., class... Given),                                                     \
                 (detail::mistakes_among<typename detail::Innermost<Given>::Type...> & (KINDS)), \
                 detail::Refused NAME(const Given&...))
// NOLINTEND(bugprone-macro-parentheses)

POLYMUL_REFUSE_OPERATOR(operator+, in_sums);
POLYMUL_REFUSE_OPERATOR(operator-, in_sums);
POLYMUL_REFUSE_OPERATOR(operator+=, in_sums);
POLYMUL_REFUSE_OPERATOR(operator-=, in_sums);
POLYMUL_REFUSE_OPERATOR(operator*, in_products);
POLYMUL_REFUSE_OPERATOR(operator*=, in_products);
POLYMUL_REFUSE((class A, class B), (detail::mistakes_among<A, B> & detail::in_comparisons),
               bool operator==(const A&, const B&));
// Left to be rewritten as ==, it would get a second error from g++.
POLYMUL_REFUSE((class A, class B), (detail::mistakes_among<A, B> & detail::in_comparisons),
               bool operator!=(const A&, const B&));
POLYMUL_REFUSE((class A), (detail::mistakes_among<A> & detail::in_conversions),
               detail::Refused operator-(const A&));

POLYMUL_REFUSE_CALL(multiply, class, in_products);
POLYMUL_REFUSE_CALL(multiply_add, class, in_products);
POLYMUL_REFUSE_LISTS(dot, detail::in_products);
POLYMUL_REFUSE_LISTS(matvec, detail::mistake::optional | detail::mistake::rings);
POLYMUL_REFUSE_CALL(view, class, in_integers);
POLYMUL_REFUSE_CALL(centered_view, class, in_integers);
POLYMUL_REFUSE_CALL(bit_view, class, in_integers);
POLYMUL_REFUSE_CALL(prepare, class, in_any_call);
POLYMUL_REFUSE_CALL(add, class, in_sums & ~detail::mistake::view);
POLYMUL_REFUSE_CALL(subtract, class, in_sums & ~detail::mistake::view);
POLYMUL_REFUSE_CALL(negate, class, in_sums);
POLYMUL_REFUSE_CALL(scale, class, in_sums);
POLYMUL_REFUSE_CALL(equal, class, in_sums);
POLYMUL_REFUSE_CALL(select, class, in_sums);
POLYMUL_REFUSE_CALL(invert, class, in_sums & ~detail::mistake::view);
POLYMUL_REFUSE_CALL(inverse, class, in_sums);
POLYMUL_REFUSE_CALL(shift, class, in_sums);
POLYMUL_REFUSE_CALL(shift_secret, class, in_sums);
POLYMUL_REFUSE_CALL(automorphism, class, in_sums);
POLYMUL_REFUSE_CALL(to_ntt, class, in_one_ring & ~detail::mistake::view);
POLYMUL_REFUSE_CALL(from_ntt, class, in_one_ring & ~detail::mistake::view);
POLYMUL_REFUSE_CALL(round_to_multiple, auto, in_one_ring);
POLYMUL_REFUSE_CALL(centered_mod, auto, in_one_ring);
POLYMUL_REFUSE_CALL(within, class, in_conversions);
POLYMUL_REFUSE_CALL(infinity_norm, class, in_conversions);
POLYMUL_REFUSE_CALL(squared_norm, class, in_conversions);
POLYMUL_REFUSE_CALL(wide_squared_norm, class, in_conversions);
POLYMUL_REFUSE_CALL(weight, class, in_conversions);
POLYMUL_REFUSE_CALL(lift, class, in_conversions);
POLYMUL_REFUSE_CALL(rescale, class, in_conversions);
POLYMUL_REFUSE_CALL(decompress, class, in_conversions);
POLYMUL_REFUSE_CALL(compress, auto, in_conversions);
POLYMUL_REFUSE_CALL(decompose, auto, in_conversions);
POLYMUL_REFUSE_CALL(decompose_symmetric, auto, in_conversions);
POLYMUL_REFUSE_CALL(split_bits, auto, in_conversions);
POLYMUL_REFUSE_CALL(split_bits_wrapped, auto, in_conversions);
POLYMUL_REFUSE_CALL(pack, auto, in_packing);
POLYMUL_REFUSE_CALL(pack_centered, auto, in_packing);
POLYMUL_REFUSE_CALL(unpack, auto, in_packing);
POLYMUL_REFUSE_CALL(unpack_centered, auto, in_packing);
POLYMUL_REFUSE_CALL(pack_compressed, auto, in_packing);
POLYMUL_REFUSE_CALL(unpack_decompressed, auto, in_packing);
POLYMUL_REFUSE_CALL(sample_gaussian, auto, in_bytes);
POLYMUL_REFUSE_CALL(sample_binomial, auto, in_bytes);
POLYMUL_REFUSE_CALL(sample_uniform, auto, in_bytes);
POLYMUL_REFUSE_CALL(sample_fixed_weight, class, in_bytes);

#undef POLYMUL_REFUSE_OPERATOR
#undef POLYMUL_REFUSE_CALL
#undef POLYMUL_REFUSE_LISTS

}  // namespace polymul
