/* Calls the functions of some emitted files. cases.py writes the three headers that list them. */
#include <stddef.h>

#include "rings.h"

enum { room = 1 << 17, depth = 1 << 17 };

/* Any bytes make an operand that runs as any other does, even a prepared one. */
int32_t secret_bytes[2 * room / 4];
static int32_t result[room / 4];
static void *const out = result, *const a = secret_bytes, *const b = secret_bytes + room / 4;

#define CALL(function, ...) \
  static void call_##function(void) { function(__VA_ARGS__); }
#include "calls.h"
#undef CALL

#define CALL(function, ...) call_##function,
static void (*const calls[])(void) = {
#include "calls.h"
};
static int (*const tests[])(void) = {
#include "tests.h"
};

void run(void) {
  for (size_t i = 0; i < sizeof calls / sizeof calls[0]; ++i) calls[i]();
}

/* Returns the number of the first ring whose self-test fails, from 1, or else 0. */
int first_wrong(void) {
  for (size_t i = 0; i < sizeof tests / sizeof tests[0]; ++i) {
    if (tests[i]() != 0) return (int)i + 1;
  }
  return 0;
}

/* These are in memory, so that no saved register differs between two rounds. */
static volatile uint32_t round_number, digests[2];

/* Takes a digest of the dead stack, and then fills it. */
__attribute__((noinline)) static void sweep_stack(void) {
  uint32_t dead[depth / 4], digest = 0;
  volatile uint32_t* word = dead;
  __asm__("" : "+r"(word));
  for (int i = 0; i < depth / 4; ++i) {
    digest = digest * 0x01000193 + word[i];
    word[i] = 0x5A5A5A5A;
  }
  digests[round_number] = digest;
}

__attribute__((noinline)) static void choose_secret(uint32_t seed) {
  for (uint32_t i = 0; i < 2 * room / 4; ++i) secret_bytes[i] = (int32_t)((i + seed) * 0x9E3779B1);
}

static int leaves_traces(void (*call)(void)) {
  for (round_number = 0; round_number < 2; round_number = round_number + 1) {
    /* A function may save a register that it finds, so both rounds first leave the same in those. */
    choose_secret(0);
    call();
    choose_secret(round_number);
    sweep_stack();
    sweep_stack();
    call();
    sweep_stack();
  }
  return digests[0] != digests[1];
}

/* Returns the number of the first function after which the dead stack depends on the secret, or else 0. */
int first_untidy(void) {
  for (size_t i = 0; i < sizeof calls / sizeof calls[0]; ++i) {
    if (leaves_traces(calls[i])) return (int)i + 1;
  }
  return 0;
}

static void leave_a_trace(void) {
  volatile int32_t copy[64];
  copy[0] = secret_bytes[0];
  (void)copy;
}

int finds_a_planted_trace(void) { return leaves_traces(leave_a_trace); }
