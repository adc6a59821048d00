//! Gathers the peers into one archive that C++ can link, and gives tfhe-ntt a C interface.

extern crate pqcrypto_mldsa;
extern crate pqcrypto_mlkem;
extern crate pqcrypto_ntru;
extern crate pqcrypto_ntruprime;
extern crate pqcrypto_saber;

use std::slice::from_raw_parts_mut;
use tfhe_ntt::prime32::Plan;

/// Returns a plan for Z_q[x]/(x^n + 1) that lives until the process ends, or null if there is none.
#[no_mangle]
pub extern "C" fn tfhe_plan32(n: usize, q: u32) -> *const Plan {
    Plan::try_new(n, q).map_or(std::ptr::null(), |plan| Box::leak(Box::new(plan)))
}

/// Leaves the product of `a` and `b` in `a`, and overwrites `b`.
///
/// # Safety
/// `plan` comes from `tfhe_plan32`, and `a` and `b` are distinct arrays of its length.
#[no_mangle]
pub unsafe extern "C" fn tfhe_multiply32(plan: *const Plan, a: *mut u32, b: *mut u32) {
    let plan: &Plan = &*plan;
    let a: &mut [u32] = from_raw_parts_mut(a, plan.ntt_size());
    let b: &mut [u32] = from_raw_parts_mut(b, plan.ntt_size());
    plan.fwd(a);
    plan.fwd(b);
    plan.mul_assign_normalize(a, b);
    plan.inv(a);
}
