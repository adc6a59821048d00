// Reads options from text, spelled as their types are but without namespaces:
// "Embed<1536>, CooleyTukey<2, 8>, Barrett".
#pragma once

#include <string_view>

#include <polymul/plan/vocabulary.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class OptionReader {
 public:
  /// A fault is left in the request's `refusal`.
  constexpr OptionReader(std::string_view text, Request& request) : rest_(text), request_(request) {
    skip_spaces();
    for (bool more = !rest_.empty(); more && request.refusal.empty(); more = take(',')) read_option(0);
    if (!rest_.empty()) refuse("expected a comma");
  }

 private:
  using Numbers = List<int, max_channels>;

  struct Entry {
    std::string_view name;
    int least;  ///< How many numbers it takes. One that is left out is 1.
    int most;
    void (*add)(Request& request, int a, int b);
  };

  template <class B>
  static constexpr void layers(Request& r, int a, int b) {
    add_steps<B>(r, {a, 0, 0}, b);
  }
  template <class B>
  static constexpr void pair(Request& r, int a, int b) {
    add_steps<B>(r, {a, b, 0});
  }
  template <class B, int Argument = 0>
  static constexpr void repeated(Request& r, int a, int /*b*/) {
    add_steps<B>(r, {Argument, 0, 0}, a);
  }
  template <class P>
  static constexpr void policy(Request& r, int /*a*/, int /*b*/) {
    add_policy<P>(r);
  }

  constexpr void apply(std::string_view name, const Numbers& numbers) {
    const Entry entries[] = {
        {"Embed", 1, 2, [](Request& r, int a, int b) { add_embedding(r, a, b); }},
        {"Pad", 1, 1, [](Request& r, int a, int) { add_padding(r, a); }},
        {"CooleyTukey", 1, 2, layers<CooleyTukey>},
        {"Rader", 1, 1, layers<Rader>},
        {"DenseDft", 1, 1, layers<DenseDft>},
        {"VectorRadix", 2, 2, pair<VectorRadix>},
        {"TruncatedRader", 1, 1, layers<TruncatedRader>},
        {"Truncated", 2, 2, pair<Truncated>},
        {"TrinomialSplit", 0, 0, repeated<TrinomialSplit>},
        {"Twist", 0, 0, repeated<Twist>},
        {"Bruun", 1, 1, repeated<Bruun>},
        {"Schonhage", 1, 1, [](Request& r, int a, int) { add_compound<SchonhageChunks<false>>(r, a); }},
        {"TruncatedSchonhage", 1, 1,
         [](Request& r, int a, int) { add_compound<SchonhageChunks<true>>(r, a); }},
        {"Nussbaumer", 1, 1, [](Request& r, int a, int) { add_compound<NussbaumerChunks>(r, a); }},
        {"Karatsuba", 1, 1, repeated<Toom, 2>},
        {"Toom", 1, 2, layers<Toom>},
        {"Toeplitz", 0, 0, repeated<Toeplitz>},
        {"Stride", 1, 1, layers<Stride>},
        {"Montgomery", 0, 0, policy<Montgomery>},
        {"Barrett", 0, 0, policy<Barrett>},
        {"FloorBarrett", 0, 0, policy<FloorBarrett>},
        {"ApproximateBarrett", 0, 0, policy<ApproximateBarrett>},
        {"HalfApproximateBarrett", 0, 0, policy<HalfApproximateBarrett>},
        {"RefinedBarrett", 0, 0, policy<RefinedBarrett>},
        {"Plantard", 0, 0, policy<Plantard>},
        {"KRed", 0, 0, policy<KRed<1>>},
        {"KRed2x", 0, 0, policy<KRed<2>>},
        {"SpecialForm", 0, 0, policy<SpecialForm>},
        {"Fermat", 0, 0, policy<Fermat>},
        {"FloatingPoint", 0, 0, [](Request& r, int, int) { add_floating_point(r); }},
        {"Speed", 0, 0, [](Request& r, int, int) { r.least_memory = false; }},
        {"LeastMemory", 0, 0, [](Request& r, int, int) { r.least_memory = true; }},
        {"RunnerUp", 1, 1, [](Request& r, int a, int) { add_rank(r, a); }},
    };
    if (name == "Switch" && numbers.size > 0) {
      for (const int p : numbers) add_prime(request_, p);
      return;
    }
    for (const Entry& entry : entries) {
      if (entry.name != name) continue;
      if (numbers.size < entry.least || numbers.size > entry.most)
        return refuse("the wrong number of arguments", name);
      return entry.add(request_, numbers.size > 0 ? numbers[0] : 1, numbers.size > 1 ? numbers[1] : 1);
    }
    refuse("expected the name of a step, a policy or a goal", name);
  }

  constexpr void refuse(const char* cause, std::string_view where = {}) {
    Writer<40> shown;
    for (const char c : where.empty() ? rest_ : where) shown.put(c);
    refuse_request(request_, say("cannot read the plan at \"", shown.text, "\": ", cause));
  }

  constexpr void skip_spaces() {
    while (!rest_.empty() && (rest_[0] == ' ' || rest_[0] == '\n' || rest_[0] == '\t'))
      rest_.remove_prefix(1);
  }

  constexpr bool take(char c) {
    if (rest_.empty() || rest_[0] != c) return false;
    rest_.remove_prefix(1);
    skip_spaces();
    return true;
  }

  constexpr std::string_view take_word() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of("<>, \n\t"));
    rest_.remove_prefix(word.size());
    skip_spaces();
    return word;
  }

  constexpr int read_number() {
    const bool negative = take('-');
    const std::string_view digits = take_word();
    Int value = 0;
    for (const char c : digits)
      value = c >= '0' && c <= '9' && value < two_to(31) ? value * 10 + (c - '0') : two_to(31);
    if (digits.empty() || value >= two_to(31)) {
      refuse("expected a number below 2^31", digits);
      return 1;
    }
    return static_cast<int>(negative ? -value : value);
  }

  /// Reads `<item, item, ...>`, if it is there.
  template <class ReadItem>
  constexpr void read_list(const ReadItem& read_item) {
    if (!take('<')) return;
    for (bool more = true; more && request_.refusal.empty(); more = take(',')) read_item();
    if (!take('>')) refuse("expected >");
  }

  constexpr void read_option(int depth) {
    if (depth > 8) return refuse("it is nested too deeply");
    const std::string_view name = take_word();
    if (name == "Plan") return read_list([&] { read_option(depth + 1); });
    if (name == "GoodThomas") {
      GoodThomasAxes axes(request_);
      read_list([&] {
        read_option(depth + 1);
        axes.end_axis();
      });
      return axes.finish();
    }
    Numbers numbers{};
    read_list([&] {
      if (numbers.size == max_channels) return refuse("too many arguments");
      numbers.push(read_number());
    });
    apply(name, numbers);
  }

  std::string_view rest_;
  Request& request_;
};

}  // namespace polymul::detail::inline POLYMUL_ISA
