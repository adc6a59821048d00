// The steps of the written proofs in docs/internals/proofs.md, for any modulus, constant and lane width. They
// are stated over the reals, which Z3 decides, and so hold of the integers.
#pragma once

namespace facts {

struct Lemma {
  const char* name;
  const char* premises;
  const char* claim;
  const char* too_strong;
};

inline constexpr const char* lemma_symbols =
    "(declare-const R Real) (declare-const q Real) (declare-const x Real) (declare-const X Real)"
    "(declare-const m Real) (declare-const r Real) (declare-const t Real) (declare-const f Real)"
    "(declare-const g Real) (declare-const h Real) (declare-const C Real)"
    "(assert (and (> R 0) (> q 0) (<= (- X) x X)))";

inline constexpr Lemma lemmas[] = {
    {"Montgomery", "(<= (- R) (* 2 m) R) (= (* r R) (- x (* m q)))",
     "(<= (- (+ X (/ (* q R) 2))) (* r R) (+ X (/ (* q R) 2)))", "(< (* r R) (+ X (/ (* q R) 2)))"},
    // Here x is a·(b·R - b'·q)/R, and f, g and h are what the quotient drops.
    {"Barrett", "(<= (- 0.5) f 0.5) (= r (+ x (* f q)))", "(<= (- (+ X (/ q 2))) r (+ X (/ q 2)))",
     "(<= r X)"},
    {"floor Barrett", "(<= 0 f) (< f 1) (= r (+ x (* f q)))", "(and (<= (- X) r) (< r (+ X q)))",
     "(< r (+ X (/ q 2)))"},
    {"approximate Barrett", "(<= 0 f) (< f 1) (<= 0 g) (< g 1) (<= 0 h) (< h 1) (= r (+ x (* (+ f g h) q)))",
     "(and (<= (- X) r) (< r (+ X (* 3 q))))", "(< r (+ X (* 2 q)))"},
    // Here t·R + m is x/q mod R².
    {"Plantard",
     "(<= 0 m) (< m R) (= (* r R R) (- (* (+ (* t R) m) q) x)) (<= (+ (* q R) X) (* C R)) (< (+ (* C R) X) "
     "(* R R))",
     "(and (<= (* r R) (+ (* t q) C)) (< (+ (* t q) C) (* (+ r 1) R)))", "(<= (* r R) (* t q))"},
};

}  // namespace facts
