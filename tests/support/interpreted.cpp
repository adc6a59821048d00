#include "interpreted.hpp"

#include <memory>

#include <polymul/plan/division.hpp>
#include <polymul/plan/reader.hpp>
#include <polymul/simd/dispatch.hpp>
#include <polymul/simd/interpreter.hpp>

namespace interpreted {
namespace {

using engine::Int;
using engine::Side;
using Bytes = std::vector<unsigned char>;

/// A buffer full of a value that no zero-filled one would hide.
Bytes dirty(int size) {
  Bytes bytes(static_cast<std::size_t>(size), 0x7B);
  return bytes;
}

class Multiplier {
 public:
  Multiplier(const engine::Plan& plan, const engine::Recording& recording)
      : plan_(plan), recording_(recording) {
    for (const auto& channel : recording_.channels) {
      for (const engine::Routine* routine :
           {&channel->left, &channel->right, &channel->pointwise, &channel->inverse})
        programs_.emplace_back(*routine);
    }
    if (engine::needs_finish(plan)) programs_.emplace_back(*recording_.finish);
  }

  /// Returns the `finished_length` coefficients of Σ left[i]·right[i], and their padding.
  Coefficients multiply(const std::vector<Coefficients>& left, const std::vector<Coefficients>& right) {
    const int size = engine::coefficient_bytes(plan_.job.ring.q), stride = engine::result_bytes(plan_);
    Bytes out = dirty(engine::padded(engine::finished_length(plan_)) * size),
          results = dirty(stride * plan_.channels.size);
    for (std::size_t c = 0; c < recording_.channels.size() && fault.empty(); ++c) {
      const auto& channel = *recording_.channels[c];
      const engine::Layout& layout = channel.layout;
      Bytes spare = dirty(engine::spare_bytes(layout)),
            sum(static_cast<std::size_t>(layout.image_bytes(Side::result)));
      const auto left_bytes = static_cast<std::size_t>(image_bytes_of(layout, recording_.usage.left)),
                 right_bytes = static_cast<std::size_t>(image_bytes_of(layout, recording_.usage.right)),
                 left_gap = std::max(left_bytes, static_cast<std::size_t>(recording_.left_stride)),
                 right_gap = std::max(right_bytes, static_cast<std::size_t>(recording_.right_stride));
      Bytes left_images = dirty(static_cast<int>(left_gap * left.size())),
            right_images = dirty(static_cast<int>(right_gap * right.size()));
      std::vector<engine::Interpreter::Bytes> arguments{sum};
      for (std::size_t i = 0; i < left.size(); ++i) {
        Bytes a = encode(left[i], plan_.job.left), b = encode(right[i], plan_.job.right);
        const auto x = std::span(left_images).subspan(i * left_gap),
                   y = std::span(right_images).subspan(i * right_gap);
        run(4 * c, {x.first(left_bytes), a, spare});
        run(4 * c + 1, {y.first(right_bytes), b, spare});
        arguments.insert(arguments.end(), {x, y});
        if (std::ssize(arguments) == 2 * recording_.group() + 1)
          run(4 * c + 2, arguments), arguments.resize(1);
      }
      const auto slot =
          std::span(results).subspan(c * static_cast<std::size_t>(stride), static_cast<std::size_t>(stride));
      run(4 * c + 3, {engine::needs_finish(plan_) ? slot : std::span(out), sum, spare});
    }
    Bytes high = dirty(engine::fold_bytes(plan_));
    if (engine::needs_finish(plan_)) run(programs_.size() - 1, {out, results, high});
    Coefficients product(out.size() / static_cast<std::size_t>(size));
    for (std::size_t i = 0; i < product.size(); ++i)
      std::memcpy(&product[i], &out[i * static_cast<std::size_t>(size)], static_cast<std::size_t>(size));
    return product;
  }

  std::string fault;

 private:
  Bytes encode(const Coefficients& a, const engine::Operand& operand) const {
    const Int q = plan_.job.ring.q;
    const auto size = static_cast<std::size_t>(engine::coefficient_bytes(q));
    Bytes bytes(static_cast<std::size_t>(engine::padded(plan_.job.ring.degree)) * size);
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Int x = operand.centred ? oracle::centre(a[i], q) : oracle::mod(a[i], q);
      std::memcpy(&bytes[i * size], &x, size);
    }
    return bytes;
  }

  void run(std::size_t index, const std::vector<engine::Interpreter::Bytes>& arguments) {
    if (!fault.empty()) return;
    const engine::Message message = programs_[index].run(arguments);
    if (!message.empty()) fault = "routine " + std::to_string(index) + ", " + message.chars;
  }

  engine::Plan plan_;
  const engine::Recording& recording_;
  std::vector<engine::Interpreter> programs_;
};

/// Reduces a whole product mod a dense f as the library does.
Coefficients divide(const oracle::Ring& ring, Multiplier& whole, const Coefficients& c) {
  using Word = std::uint32_t;
  const int n = static_cast<int>(ring.degree());
  const auto size = static_cast<std::size_t>(engine::padded(n));
  std::vector<Word> f(ring.f.begin(), ring.f.end() - 1), g(size), out(size), part(size), product(2 * size),
      in(c.begin(), c.end());
  engine::write_reciprocal(ring.q, n, f.data(), g.data());
  const auto multiply = [&](Word* to, const Word* a, bool by_f) {
    const std::vector<Word>& b = by_f ? f : g;
    for (const Int x : whole.multiply({{b.begin(), b.end()}}, {{a, a + size}})) *to++ = static_cast<Word>(x);
  };
  const auto subtract = [&](Word* to, const Word* a, const Word* b) {
    for (std::size_t i = 0; i < size; ++i) to[i] = static_cast<Word>(oracle::mod(Int{a[i]} - b[i], ring.q));
  };
  engine::take_remainder(n, engine::padded(n), out.data(), in.data(), part.data(), product.data(), multiply,
                         subtract);
  return {out.begin(), out.end()};
}

}  // namespace

const std::vector<NamedTarget>& targets() {
  static const std::vector<NamedTarget> all = [] {
    std::vector<NamedTarget> named;
    for (const engine::Target target : engine::all_targets) named.push_back({target(16).name, target});
    return named;
  }();
  return all;
}

engine::Job job_for(const oracle::Ring& ring, Int right_bound, int right_weight, int count) {
  const int n = static_cast<int>(ring.degree());
  std::vector<std::uint64_t> runs(2 * ring.f.size());
  engine::RunWriter f{runs.data()};
  for (const Int x : ring.f) f.append(static_cast<std::uint64_t>(oracle::mod(x, ring.q)));
  const engine::Quotient quotient = engine::Quotient::of(ring.q, n, runs.data());
  const engine::Operand small{std::min(right_bound, ring.q / 2), right_weight == 0 ? n : right_weight, true};
  return {quotient,
          quotient.any_element(),
          right_bound == 0 ? quotient.any_element() : small,
          count,
          count > 1 ? count + 1 : 2,
          2,
          count > 1,
          false};
}

engine::Plan plan_for(const engine::Job& job, engine::Target target, std::string_view options) {
  engine::Request request{};
  const engine::OptionReader reader(options, request);
  return engine::choose_plan(job, target, request);
}

std::string describe(const oracle::Ring& ring) {
  std::string text = "q = " + std::to_string(ring.q) + ", f = x^" + std::to_string(ring.degree());
  for (std::size_t k = ring.degree(); k-- > 0 && text.size() < 120;) {
    if (ring.f[k] != 0) text += " + " + std::to_string(ring.f[k]) + " x^" + std::to_string(k);
  }
  return text;
}

std::string check(const oracle::Ring& ring, const engine::Plan& plan, std::uint64_t seed, bool running) {
  if (!plan.refusal.empty()) return plan.refusal.chars;
  return check(ring, plan, engine::Recording(plan, engine::Usage::of(plan.job, running)), seed);
}

std::string check(const oracle::Ring& given, const engine::Plan& plan, const engine::Recording& recording,
                  std::uint64_t seed) {
  oracle::Ring ring = given;
  for (Int& x : ring.f) x = oracle::mod(x, ring.q);
  const engine::Job& job = plan.job;
  Multiplier multiplier(plan, recording);
  std::unique_ptr<engine::Recording> whole_recording;
  std::unique_ptr<Multiplier> whole;
  if (plan.ending == engine::Ending::divide) {
    const engine::Plan products =
        plan_for(engine::division_job(ring.q, job.ring.degree), targets()[seed % targets().size()].target);
    whole_recording = std::make_unique<engine::Recording>(products, engine::Usage::of(products.job));
    whole = std::make_unique<Multiplier>(products, *whole_recording);
  }
  std::mt19937_64 random(seed);
  for (const oracle::Pattern pattern : oracle::patterns) {
    std::vector<Coefficients> left, right;
    Coefficients expected;
    const auto draw = [&](const engine::Operand& operand) {
      return oracle::sample(random, pattern, ring.q, ring.degree(), operand.bound,
                            static_cast<std::size_t>(operand.weight));
    };
    for (int i = 0; i < job.count; ++i) {
      left.push_back(draw(job.left));
      right.push_back(draw(job.right));
      expected = ring.add(expected, ring.multiply(left.back(), right.back()));
    }
    Coefficients product = multiplier.multiply(left, right);
    if (!multiplier.fault.empty()) return multiplier.fault;
    if (whole) product = divide(ring, *whole, product);
    if (whole && !whole->fault.empty()) return whole->fault;
    expected.resize(product.size());
    if (product != expected) return "wrong product on pattern " + std::to_string(static_cast<int>(pattern));
  }
  return {};
}

}  // namespace interpreted
