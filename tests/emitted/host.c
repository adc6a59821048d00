/* Runs driver.c on the host. */
#include <stdio.h>

int first_wrong(void), first_untidy(void), finds_a_planted_trace(void);

int main(void) {
  printf("wrong %d, untidy %d, planted %d\n", first_wrong(), first_untidy(), finds_a_planted_trace());
  return 0;
}
