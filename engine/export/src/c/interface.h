/* A file may include this header and call only some of its functions, or none. */
#if defined(__GNUC__)
#define POLICY_MAY_BE_UNUSED __attribute__((unused))
#else
#define POLICY_MAY_BE_UNUSED
#endif

/* What a policy keeps from one step of an episode to the next. All zeros is an episode's start. */
typedef struct {
    int has_begun;
#if POLICY_HISTORY > 1
    /* The earlier steps, with the most recent first. Each is an observation, and the action that followed. */
    float history[POLICY_HISTORY - 1][POLICY_OBSERVATIONS + POLICY_OUTPUTS];
#endif
#if POLICY_MEMORY > 0
    /* The hidden state of the recurrent layer. */
    float memory[POLICY_MEMORY];
#endif
} policy_state;

/* Call this before each episode. */
POLICY_MAY_BE_UNUSED
static void policy_reset(policy_state *state) {
    memset(state, 0, sizeof *state);
}

/* As `policy_act`, but it takes only a choice whose place in `allowed` is not 0. There must be one.
 * With a null pointer, or with controls, all is allowed. */
POLICY_MAY_BE_UNUSED
static void policy_act_allowed(policy_state *state, const float *observation, const unsigned char *allowed, float *action) {
    float inputs[POLICY_INPUTS + POLICY_MEMORY], outputs[POLICY_OUTPUTS];
    memcpy(inputs, observation, POLICY_OBSERVATIONS * sizeof(float));
#if POLICY_HISTORY > 1
    for (int age = 0; !state->has_begun && age < POLICY_HISTORY - 1; age++) {
        memcpy(state->history[age], observation, POLICY_OBSERVATIONS * sizeof(float));
        memcpy(state->history[age] + POLICY_OBSERVATIONS, policy_idle_action, sizeof policy_idle_action);
    }
    memcpy(inputs + POLICY_OBSERVATIONS, state->history, sizeof state->history);
    memmove(state->history + 1, state->history, sizeof state->history - sizeof state->history[0]);
    memcpy(state->history[0], observation, POLICY_OBSERVATIONS * sizeof(float));
#endif
#if POLICY_MEMORY > 0
    memcpy(inputs + POLICY_INPUTS, state->memory, sizeof state->memory);
#endif
    policy_network(inputs, outputs);
#if POLICY_MEMORY > 0
    memcpy(state->memory, inputs + POLICY_INPUTS, sizeof state->memory);
#endif

    /* The outputs become the action as the history holds it: a flag for each choice, or the controls. */
#if POLICY_CHOICES > 0
    int best = 0;
    for (int i = 1; i < POLICY_CHOICES; i++) {
        if (!allowed || allowed[i]) {
            best = outputs[i] > outputs[best] || (allowed && !allowed[best]) ? i : best;
        }
    }
    for (int i = 0; i < POLICY_CHOICES; i++) {
        outputs[i] = i == best ? 1.0f : 0.0f;
    }
    action[0] = (float)best;
#else
    (void)allowed;
    for (int i = 0; i < POLICY_ACTIONS; i++) {
        const float low = policy_action_low[i], high = policy_action_high[i];
        outputs[i] = policy_clamp((high + low) / 2.0f + (high - low) / 2.0f * outputs[i], low, high);
        action[i] = outputs[i];
    }
#endif
#if POLICY_HISTORY > 1
    memcpy(state->history[0] + POLICY_OBSERVATIONS, outputs, sizeof outputs);
#endif
    state->has_begun = 1;
}

/* Call this once for each step. It reads POLICY_OBSERVATIONS numbers, and writes POLICY_ACTIONS. */
POLICY_MAY_BE_UNUSED
static void policy_act(policy_state *state, const float *observation, float *action) {
    policy_act_allowed(state, observation, NULL, action);
}
