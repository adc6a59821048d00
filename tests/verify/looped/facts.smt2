; The lemmas of docs/internals/looped-proofs.md. Each query first prints the answer that it must get: "unsat" for the
; negation of a lemma, and "sat" for a control, which claims a little more.
; Integers are taken as reals, so the lemmas hold for every radix R.
(define-fun within ((x Real) (bound Real)) Bool (and (<= (- bound) x) (<= x bound)))
(declare-const R Real) (declare-const p Real) (declare-const a Real) (declare-const w Real)
(declare-const t Real) (declare-const u Real) (declare-const v Real) (declare-const x Real)

; u is floor(w·R/p), and t falls short of floor(a·u/R) by at most s.
(define-fun barrett ((s Real) (bound Real)) Bool
  (=> (and (< 0 p) (<= 0 a) (< a R) (<= (* u p) (* w R)) (< (* w R) (* (+ u 1) p))
           (<= (* t R) (* a u)) (< (* a u) (* (+ t 1 s) R)))
      (and (<= (* t p) (* a w)) (< (- (* a w) (* t p)) (* bound p)))))
(push) (echo "unsat Barrett") (assert (not (barrett 0 2))) (check-sat-using qfnra-nlsat) (pop)
(push) (echo "unsat Barrett, short by 2") (assert (not (barrett 2 4))) (check-sat-using qfnra-nlsat) (pop)
(push) (echo "sat Barrett, short by 2") (assert (not (barrett 2 3.9))) (check-sat-using qfnra-nlsat) (pop)

; u and v are the high lanes of a·w and t·p, whose low lanes are both x.
(define-fun montgomery ((bound Real)) Bool
  (=> (and (<= 0 a) (< a R) (<= 0 w) (< w p) (<= 0 t) (< t R) (<= 0 x) (< x R) (<= 0 u) (<= 0 v)
           (= (* a w) (+ (* u R) x)) (= (* t p) (+ (* v R) x)))
      (and (< v p) (< (- (+ u p) v) (* bound p)))))
(push) (echo "unsat Montgomery") (assert (not (montgomery 2))) (check-sat-using qfnra-nlsat) (pop)
(push) (echo "sat Montgomery") (assert (not (montgomery 1.9))) (check-sat-using qfnra-nlsat) (pop)

; Doubles, in units of p. A rounding errs by at most e = 2^-52 of its argument. By symmetry, a ≥ 0.
(define-const e Real (/ 1 4503599627370496))
(define-fun rounds ((to Real) (from Real)) Bool (within (- to from) (* e (ite (< from 0) (- from) from))))
; w stands for w/p, and u is its stored value.
(define-fun real_times ((slope Real)) Bool
  (=> (and (<= 0 a) (within u 0.5) (within (- u w) (/ e 4)) (rounds x (* a u)) (within (- t x) 0.5))
      (within (- (* a w) t) (+ 0.5 (* slope e a)))))
(push) (echo "unsat doubles, times") (assert (not (real_times 0.75))) (check-sat-using qfnra-nlsat) (pop)
(push) (echo "sat doubles, times") (assert (not (real_times 0.74))) (check-sat-using qfnra-nlsat) (pop)
; u is p times the stored 1/p, and v is a or its rounding.
(define-fun real_remainder ((slope Real)) Bool
  (=> (and (<= 0 a) (<= (- 1 e) u) (<= u 1) (rounds x (* v u)) (within (- t x) 0.5))
      (within (- a t) (+ 0.5 (* slope e a)))))
(push) (echo "unsat doubles, reduce") (assert (= v a)) (assert (not (real_remainder 2)))
(check-sat-using qfnra-nlsat) (pop)
(push) (echo "unsat doubles, product") (assert (rounds v a)) (assert (not (real_remainder (+ 3 (* 2 e)))))
(check-sat-using qfnra-nlsat) (pop)
(push) (echo "sat doubles, product") (assert (rounds v a)) (assert (not (real_remainder 2.9)))
(check-sat-using qfnra-nlsat) (pop)

; The Chinese remainder's quotient. z is y/p and d is 1 - p/2^b for each prime, x is over P, and t is k.
(declare-const z1 Real) (declare-const z2 Real) (declare-const z3 Real)
(declare-const d1 Real) (declare-const d2 Real) (declare-const d3 Real)
(define-fun channel ((z Real) (d Real)) Bool (and (<= 0 z) (< z 1) (<= 0 d)))
(define-fun quotient ((margin Real)) Bool
  (let ((fraction (+ 0.5 (* z1 (- 1 d1)) (* z2 (- 1 d2)) (* z3 (- 1 d3)))))
    (=> (and (channel z1 d1) (channel z2 d2) (channel z3 d3) (= (+ z1 z2 z3) (+ t x))
             (< (- margin) x) (< x margin))
        (and (<= t fraction) (< fraction (+ t 1))))))
(push) (echo "unsat quotient") (assert (not (quotient (- 0.5 d1 d2 d3)))) (check-sat-using qfnra-nlsat) (pop)
(push) (echo "sat quotient") (assert (not (quotient 0.5))) (check-sat-using qfnra-nlsat) (pop)

; What wraps, in 64 bits.
(define-sort Word () (_ BitVec 64))
(declare-const A Word) (declare-const B Word) (declare-const M Word)
(define-fun wide ((x Word)) (_ BitVec 66) ((_ zero_extend 2) x))
(define-fun modulo ((x (_ BitVec 66))) (_ BitVec 66) (ite (bvult x (wide M)) x (bvsub x (wide M))))
(define-fun negative ((x Word)) Word (bvashr x (_ bv63 64)))
(define-const D Word (bvsub A M))
; `subtract_if_fits` by a mask, a minimum and a blend.
(define-const fits Bool
  (=> (bvult (wide A) (bvadd (wide M) (wide M)))
      (= (modulo (wide A)) (wide (bvadd D (bvand M (negative D)))) (wide (ite (bvult A D) A D))
         (wide (ite (bvslt D (_ bv0 64)) A D)))))
(push) (echo "unsat subtract_if_fits") (assert (bvule M #x8000000000000000)) (assert (not fits))
(check-sat-using qfbv) (pop)
(push) (echo "sat subtract_if_fits") (assert (not fits)) (check-sat-using qfbv) (pop)

; Sums and differences under a modulus m that fills the word.
(declare-const i Int) (declare-const j Int) (declare-const m Int)
(define-const W Int 18446744073709551616)
(define-fun minus ((x Int) (y Int)) Int (mod (+ (- x y) (ite (< x y) m 0)) W))
(define-fun once ((x Int)) Int (ite (< x m) x (- x m)))
(define-fun closed ((bound Int)) Bool
  (=> (and (<= 0 i) (< i bound) (<= 0 j) (< j m) (< m W))
      (and (= (minus i j) (once (+ (- i j) m))) (= (minus i (- m j)) (once (+ i j))) (< (minus i j) m))))
(push) (echo "unsat closed sums") (assert (not (closed m))) (check-sat-using smt) (pop)
(push) (echo "sat closed sums") (assert (not (closed (+ m 1)))) (check-sat-using smt) (pop)

; AVX2's high lane of a 64-bit product, from four products of halves.
(declare-const ll Int) (declare-const lh Int) (declare-const hl Int) (declare-const hh Int)
(define-const H Int 4294967296)
(define-fun of_halves ((x Int)) Bool (and (<= 0 x) (<= x (* (- H 1) (- H 1)))))
(assert (and (of_halves ll) (of_halves lh) (of_halves hl) (of_halves hh)))
(define-const high Int (+ hh (div (+ ll (* H (+ lh hl))) (* H H))))
(define-const first Int (+ hl (div ll H)))
(define-const second Int (+ lh (mod first H)))
(define-const estimate Int (+ hh (div lh H) (div hl H)))
(push) (echo "unsat mul_high")
(assert (not (and (< first (* H H)) (< second (* H H)) (= high (+ hh (div first H) (div second H))))))
(check-sat-using smt) (pop)
(push) (echo "unsat estimate_high") (assert (not (<= estimate high (+ estimate 2)))) (check-sat-using smt) (pop)
(push) (echo "sat estimate_high") (assert (not (<= high (+ estimate 1)))) (check-sat-using smt) (pop)

; AVX-512's estimate of it. The operands are a1·2^52 + a0 and b1·2^12 + b0, and these are the products of their parts.
(declare-const a0b0 Int) (declare-const a0b1 Int) (declare-const a1b0 Int) (declare-const a1b1 Int)
(define-const K Int 4096)
(define-const L Int 4503599627370496)
(assert (and (<= 0 a0b0 (* (- L 1) (- K 1))) (<= 0 a0b1) (<= 0 a1b0) (<= 0 a1b1)))
(define-const whole Int (+ a1b1 (div (+ a0b0 (* K a0b1) (* L a1b0)) (* K L))))
(define-const by_ifma Int (+ a1b1 (div a0b1 L) (div a1b0 K)))
(push) (echo "unsat estimate by IFMA") (assert (not (<= by_ifma whole (+ by_ifma 2)))) (check-sat-using smt) (pop)
(push) (echo "sat estimate by IFMA") (assert (not (<= whole (+ by_ifma 1)))) (check-sat-using smt) (pop)
