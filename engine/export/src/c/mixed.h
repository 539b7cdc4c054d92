/* Writes the probability of each of POLICY_CHOICES. This policy is meant to draw its choice by those.
 * `allowed` is as in `policy_act_allowed`, and any other choice gets 0. */
POLICY_MAY_BE_UNUSED
static void policy_probabilities(const float *observation, const unsigned char *allowed, float *probabilities) {
    float inputs[POLICY_INPUTS], highest = 0.0f, sum = 0.0f;
    int has_highest = 0;
    memcpy(inputs, observation, sizeof inputs);
    policy_network(inputs, probabilities);
    for (int i = 0; i < POLICY_CHOICES; i++) {
        if ((!allowed || allowed[i]) && (!has_highest || probabilities[i] > highest)) {
            highest = probabilities[i];
            has_highest = 1;
        }
    }
    for (int i = 0; i < POLICY_CHOICES; i++) {
        probabilities[i] = !allowed || allowed[i] ? expf(probabilities[i] - highest) : 0.0f;
        sum += probabilities[i];
    }
    for (int i = 0; i < POLICY_CHOICES; i++) {
        probabilities[i] /= sum;
    }
}
