// A plan as a Graphviz graph: a box for each ring, an arrow for each step, and a branch for each modulus.
#pragma once

#include <string>
#include <vector>

#include <polymul/binary/plan.hpp>
#include <polymul/engine/describe.hpp>
#include <polymul/looped/plan.hpp>
#include <polymul/sectioned/plan.hpp>

namespace polymul::detail::inline POLYMUL_ISA {

class Drawing {
 public:
  enum class Look : std::uint8_t { ring, pieces, products };

  template <class... Parts>
  static std::string words(const Parts&... parts) {
    Description out;
    out.write(parts...);
    return out.text.chars;
  }

  /// Starts with the job's ring.
  template <class Modulus>
  Drawing(const JobOf<Modulus>& job, const char* back_end, int lanes, int bits) {
    Description ring, operands;
    describe_ring(ring, job.ring);
    describe_operand(operands, "a", job.left, job.ring.degree);
    operands.write(", ");
    describe_operand(operands, "b", job.right, job.ring.degree);
    ring_ = ring.text.chars;
    text_ =
        words("digraph plan {\n  graph [fontname=Helvetica, fontsize=11, ranksep=0.25, pad=0.15, label=\"\\n",
              back_end, ", ", lanes, " x ", bits, " bits\"]\n",
              "  node [fontname=Helvetica, fontsize=11, shape=box, style=filled, height=0.3]\n",
              "  edge [fontname=Helvetica, fontsize=11, arrowsize=0.7]\n");
    add_box("a and b in " + ring_ + "\\n" + operands.text.chars, Look::ring);
  }

  /// Goes on from the last box by a step.
  void step(const std::string& name, const std::string& result, Look look) {
    const int from = last_;
    add_box(result, look);
    add_arrow(from, name, "solid");
  }

  /// Draws one modulus's steps, by `draw()`, beside those of the others.
  template <class Draw>
  void branch(const Draw& draw) {
    const int fork = last_;
    draw();
    ends_.push_back(last_);
    last_ = fork;
  }

  /// Joins the branches by the way back, and returns the graph.
  std::string finish(bool switched, Ending ending) {
    const bool reduces = ending != Ending::none && ending != Ending::trim;
    const std::string product = "ab in " + ring_;
    const char* const integers =
        ends_.size() > 1 ? "ab over the integers, by the Chinese remainder" : "ab over the integers";
    add_box(switched ? integers : reduces ? "ab, not yet reduced" : product, Look::ring);
    for (const int end : ends_) add_arrow(end, "the inverse steps", "dashed");
    const std::string mod_f = ending == Ending::divide ? "mod f by its reciprocal" : "mod f by substitution";
    if (reduces) step((switched ? "reduce mod q, and " : "reduce ") + mod_f, product, Look::ring);
    if (switched && !reduces) step("reduce mod q", product, Look::ring);
    return text_ + "}\n";
  }

 private:
  void add_box(const std::string& label, Look look) {
    last_ = boxes_++;
    text_ += words("  n", last_, " [label=\"", label.c_str(), "\", ",
                   look == Look::ring     ? "fillcolor=\"#f0f0f0\""
                   : look == Look::pieces ? "fillcolor=\"#dbeafe\", shape=box3d"
                                          : "fillcolor=\"#fde9c8\", shape=box3d",
                   "]\n");
  }

  void add_arrow(int from, const std::string& label, const char* style) {
    text_ += words("  n", from, " -> n", last_, " [label=\"  ", label.c_str(), "\", style=", style, "]\n");
  }

  std::string text_;
  std::string ring_;
  std::vector<int> ends_;
  int boxes_ = 0;
  int last_ = 0;
};

inline void draw_modulus(Drawing& drawing, bool switched, Huge q, const char* policy) {
  drawing.step(switched ? "switch" : "", Drawing::words("mod ", q, "\\npolicy ", policy),
               Drawing::Look::ring);
}

inline std::string draw_plan(const Plan& plan) {
  using enum Drawing::Look;
  Drawing drawing(plan.job, plan.machine.name, plan.machine.lanes, plan.machine.bits);
  const bool pads = plan.start.pads();
  if (pads || plan.start.embedded)
    drawing.step(pads ? "pad" : "embed", Drawing::words("length ", plan.start.degree), ring);
  for (int c = 0; c < plan.channels.size; ++c) {
    drawing.branch([&] {
      const Layout layout = lay_out(plan, c);
      draw_modulus(drawing, plan.switched, layout.z().q, layout.policy.name);
      for_each_step(layout, [&](const Step& step, int repeats, const Shape& shape, int count) {
        Description result;
        describe_pieces(result, shape, count);
        drawing.step(step.name().chars + (repeats > 1 ? Drawing::words(", ", repeats, " times") : ""),
                     result.text.chars, pieces);
      });
      drawing.step("multiply", Drawing::words("base products of degree ", layout.base_shape().degree),
                   products);
    });
  }
  return drawing.finish(plan.switched, plan.ending);
}

inline std::string draw_plan(const BinaryPlan& plan) {
  using enum Drawing::Look;
  Drawing drawing(plan.job, plan.back_end, 1, plan.block_bits);
  drawing.branch([&] {
    drawing.step("pack", Drawing::words(Word64{plan.blocks}, " blocks of bits"), pieces);
    drawing.step("Karatsuba", "carry-less products", products);
  });
  return drawing.finish(false, plan.ending);
}

inline std::string draw_plan(const SectionedPlan& plan) {
  using enum Drawing::Look;
  Drawing drawing(plan.job, plan.back_end, plan.lanes, plan.bits);
  drawing.branch([&] {
    drawing.step("cut", Drawing::words(Word64{plan.count}, " sections of length ", Word64{plan.length}),
                 pieces);
    drawing.step("a recorded plan", "whole products of sections", products);
  });
  return drawing.finish(false, plan.ending);
}

inline std::string draw_plan(const LoopedPlan& plan) {
  using enum Drawing::Look;
  Drawing drawing(plan.job, plan.back_end, plan.method.lanes, plan.method.bits);
  if (plan.ending != Ending::none)
    drawing.step("embed", Drawing::words("length ", Word64{plan.length}), ring);
  for (const LoopedChannel& channel : plan.channels) {
    drawing.branch([&] {
      const Tree& tree = channel.tree;
      draw_modulus(drawing, plan.switched, tree.modulus.wide.q, plan.method.policy());
      drawing.step(Drawing::words("CooleyTukey<2>, ", tree.layers, " times in loops"),
                   Drawing::words(two_to(tree.layers), " x (x^", tree.degree, " - w)"), pieces);
      drawing.step("multiply", Drawing::words("base products of degree ", tree.degree), products);
    });
  }
  return drawing.finish(plan.switched, plan.ending);
}

}  // namespace polymul::detail::inline POLYMUL_ISA
