/* Gives an exported policy one episode's observations, twice, and prints the bits of each action.
 * `episode.h` defines `episode`, which has a row for each step, and with HAS_MASKS the allowed choices. */

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "policy.h"

#include "episode.h"

int main(void) {
    policy_state state;
    memset(&state, 0x55, sizeof state);
    for (int turn = 0; turn < 2; turn++) {
        policy_reset(&state);
        for (size_t t = 0; t < sizeof episode / sizeof episode[0]; t++) {
            float action[POLICY_ACTIONS];
#ifdef HAS_MASKS
            policy_act_allowed(&state, episode[t], masks + t * POLICY_CHOICES, action);
#else
            policy_act(&state, episode[t], action);
#endif
            for (int i = 0; i < POLICY_ACTIONS; i++) {
                uint32_t bits;
                memcpy(&bits, &action[i], sizeof bits);
                printf("%" PRIu32 "\n", bits);
            }
        }
    }
    return 0;
}
