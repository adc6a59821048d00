//! Gathers the peers into one archive that C++ can link, and gives tfhe-ntt a C interface.

extern crate oqs_sys;
extern crate pqcrypto_mldsa;
extern crate pqcrypto_mlkem;
extern crate pqcrypto_ntru;
extern crate pqcrypto_ntruprime;
extern crate pqcrypto_saber;

use std::slice::{from_raw_parts, from_raw_parts_mut};
use tfhe_ntt::{native64, prime32, prime64};

macro_rules! prime_interface {
    ($plan_name:ident, $forward_name:ident, $multiply_name:ident, $plan:ty, $word:ty) => {
        /// Returns a plan for Z_q[x]/(x^n + 1) that lives until the process ends, or null if there is none.
        #[no_mangle]
        pub extern "C" fn $plan_name(n: usize, q: $word) -> *const $plan {
            <$plan>::try_new(n, q).map_or(std::ptr::null(), |plan| Box::leak(Box::new(plan)))
        }

        /// Transforms `a` in place.
        ///
        /// # Safety
        /// `plan` is not null, and `a` is an array of its length.
        #[no_mangle]
        pub unsafe extern "C" fn $forward_name(plan: *const $plan, a: *mut $word) {
            let plan: &$plan = &*plan;
            plan.fwd(from_raw_parts_mut(a, plan.ntt_size()));
        }

        /// Leaves the product of `a` and `b` in `a`, and overwrites `b`.
        ///
        /// # Safety
        /// `plan` is not null, and `a` and `b` are distinct arrays of its length.
        #[no_mangle]
        pub unsafe extern "C" fn $multiply_name(plan: *const $plan, a: *mut $word, b: *mut $word) {
            let plan: &$plan = &*plan;
            let a: &mut [$word] = from_raw_parts_mut(a, plan.ntt_size());
            let b: &mut [$word] = from_raw_parts_mut(b, plan.ntt_size());
            plan.fwd(a);
            plan.fwd(b);
            plan.mul_assign_normalize(a, b);
            plan.inv(a);
        }
    };
}

prime_interface!(tfhe_plan32, tfhe_forward32, tfhe_multiply32, prime32::Plan, u32);
prime_interface!(tfhe_plan64, tfhe_forward64, tfhe_multiply64, prime64::Plan, u64);

/// A product mod 2^64: the result, and then the operands.
type NativeProduct = Box<dyn Fn(&mut [u64], &[u64], &[u64])>;

/// Returns a plan for q = 2^64 that lives until the process ends: `Plan52` where it runs, and else `Plan32`.
#[no_mangle]
pub extern "C" fn tfhe_native_plan(n: usize) -> *const NativeProduct {
    #[cfg(feature = "default")]
    if let Some(plan) = native64::Plan52::try_new(n) {
        let product: NativeProduct = Box::new(move |c, a, b| plan.negacyclic_polymul(c, a, b));
        return Box::leak(Box::new(product));
    }
    native64::Plan32::try_new(n).map_or(std::ptr::null(), |plan| {
        let product: NativeProduct = Box::new(move |c, a, b| plan.negacyclic_polymul(c, a, b));
        Box::leak(Box::new(product))
    })
}

/// Writes the product of `a` and `b` to `c`.
///
/// # Safety
/// `plan` is for length `n`, all three are arrays of that length, and `c` is neither of the others.
#[no_mangle]
pub unsafe extern "C" fn tfhe_native_multiply(
    plan: *const NativeProduct,
    n: usize,
    c: *mut u64,
    a: *const u64,
    b: *const u64,
) {
    (*plan)(from_raw_parts_mut(c, n), from_raw_parts(a, n), from_raw_parts(b, n));
}
