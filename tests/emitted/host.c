/* Runs driver.c on the host. */
#include <stdio.h>

int first_wrong(void), first_untidy(void), finds_a_planted_trace(void);

int main(void) {
  /* Before anything else has called the C library, as in a user's first call. */
  const int untidy = first_untidy();
  printf("wrong %d, untidy %d, planted %d\n", first_wrong(), untidy, finds_a_planted_trace());
  return 0;
}
