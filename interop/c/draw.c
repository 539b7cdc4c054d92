/* Prints a mixed policy's probabilities for the observation and the flags of allowed choices that it reads. */

#include <stdio.h>

#include "policy.h"

int main(void) {
    float observation[POLICY_OBSERVATIONS], probabilities[POLICY_CHOICES];
    unsigned char allowed[POLICY_CHOICES];
    if (!fread(observation, sizeof observation, 1, stdin) || !fread(allowed, sizeof allowed, 1, stdin)) {
        return 1;
    }
    policy_probabilities(observation, allowed, probabilities);
    for (int i = 0; i < POLICY_CHOICES; i++) {
        printf("%.9f\n", (double)probabilities[i]);
    }
    return 0;
}
