/* Each layer of a network. Those that this policy does not use cost nothing. */

static inline float policy_clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

static inline void policy_normalize(float *values, int count, const float *mean, const float *scale, float clip) {
    for (int i = 0; i < count; i++) {
        values[i] = policy_clamp((values[i] - mean[i]) * scale[i], -clip, clip);
    }
}

/* The weights have a row for each output. */
static inline void policy_linear(const float *in, int inputs, float *out, int outputs, const float *weight, const float *bias) {
    for (int o = 0; o < outputs; o++) {
        float sum = bias[o];
        for (int i = 0; i < inputs; i++) {
            sum += *weight++ * in[i];
        }
        out[o] = sum;
    }
}

/* A minGRU: each unit of the hidden state moves towards its candidate, by the sigmoid of its gate. */
static inline void policy_remember(float *hidden, int units, const float *gate, const float *candidate) {
    for (int i = 0; i < units; i++) {
        hidden[i] += (candidate[i] - hidden[i]) / (1.0f + expf(-gate[i]));
    }
}

static inline void policy_add(float *values, int count, const float *others) {
    for (int i = 0; i < count; i++) {
        values[i] += others[i];
    }
}

static inline void policy_layer_norm(float *values, int count, const float *weight, const float *bias, float epsilon) {
    float sum = 0.0f, squares = 0.0f;
    for (int i = 0; i < count; i++) {
        sum += values[i];
    }
    for (int i = 0; i < count; i++) {
        values[i] -= sum / (float)count;
        squares += values[i] * values[i];
    }
    for (int i = 0; i < count; i++) {
        values[i] = values[i] / sqrtf(squares / (float)count + epsilon) * weight[i] + bias[i];
    }
}

static inline void policy_relu(float *values, int count) {
    for (int i = 0; i < count; i++) {
        values[i] = values[i] > 0.0f ? values[i] : 0.0f;
    }
}

static inline void policy_tanh(float *values, int count) {
    for (int i = 0; i < count; i++) {
        values[i] = tanhf(values[i]);
    }
}
