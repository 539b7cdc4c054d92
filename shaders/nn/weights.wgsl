// Networks are computed in 4×4 blocks.
//
// A weight block's column j holds output j's weights on four inputs. An activation block's column
// j holds unit j's values for four samples. Widths are padded to whole blocks with zeros, which
// get no gradient and so stay zero.
//
// A network is [any memory][each layer's blocks as [output][input]][biases][log deviations][each LayerNorm's
// scales and shifts], in vec4s. Each network has a constant of its name, such as ACTOR.

const ZERO_BLOCK = mat4x4f();
const NORM_AT = LOG_STD_AT + HEAD_BLOCKS;

alias Inputs = array<vec4f, INPUT_BLOCKS>;
// A first layer takes the inputs, and then any hidden state.
alias Features = array<vec4f, FEATURE_BLOCKS>;
alias Head = array<vec4f, HEAD_BLOCKS>;

fn network_at(run: u32, network: u32) -> u32 {
    return run * WEIGHTS_SIZE + network * NETWORK_SIZE;
}

fn means_at(run: u32) -> u32 {
    return run * WEIGHTS_SIZE + WEIGHTS_MEANS;
}

fn variances_at(run: u32) -> u32 {
    return run * WEIGHTS_SIZE + WEIGHTS_VARIANCES;
}

// 1 for each of a block's units that is among the first `width`, and 0 for padding.
fn units_below(block: u32, width: u32) -> vec4f {
    return vec4f(4u * block + vec4u(0u, 1u, 2u, 3u) < vec4u(width));
}

// For a network that takes no hidden state.
fn unremembered(given: Inputs) -> Features {
    var inputs = given;
    var features = Features();
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        features[block] = inputs[block];
    }
    return features;
}

fn log_std(run: u32, network: u32, block: u32) -> vec4f {
    let learned = weights[network_at(run, network) + LOG_STD_AT + block];
    return clamp(learned, vec4f(settings[run].min_log_std), vec4f(settings[run].max_log_std));
}

// It changes no place in a buffer of up to 1 GiB. Lavapipe then leaves out half of its checks on loads from near it.
fn non_negative(at: u32) -> u32 {
    return at & 0x3ffffffu;
}

fn weight_block(at: u32) -> mat4x4f {
    return mat4x4f(weights[at], weights[at + 1u], weights[at + 2u], weights[at + 3u]);
}

// A weight block's row: what its four outputs take from one input.
fn weights_on_input(at: u32, input: u32) -> vec4f {
    return vec4f(weights[at][input], weights[at + 1u][input], weights[at + 2u][input], weights[at + 3u][input]);
}

// `at`, made to depend on all of `value`. A software adapter then finishes the four sums side by
// side. Left alone it computes each only as it is stored, in one slow chain.
fn after(value: vec4f, at: u32) -> u32 {
    let bits = bitcast<vec4u>(value);
    return at + ((bits.x | bits.y | bits.z | bits.w) & args.zero);
}

// a * b + c
fn multiply_column(a: mat4x4f, b: vec4f, c: vec4f) -> vec4f {
    return fma(a[3], b.wwww, fma(a[2], b.zzzz, fma(a[1], b.yyyy, fma(a[0], b.xxxx, c))));
}

// Adds a weight block's share to four outputs of one sample.
fn weigh(at: u32, inputs: vec4f, sum: vec4f) -> vec4f {
    return multiply_column(transpose(weight_block(at)), inputs, sum);
}

fn activate(x: vec4f) -> vec4f {
    if RELU {
        return max(x, vec4f(0.0));
    }
    return squash(x);
}

// The activation's derivative, from its output.
fn activation_slope(y: vec4f) -> vec4f {
    if RELU {
        return vec4f(y > vec4f(0.0));
    }
    return 1.0 - y * y;
}

// An invocation's sample, of the TOGETHER from `first` that its workgroup takes through a network. Past those, or
// past `end`, it repeats the last. An invocation past TOGETHER is given no result.
fn place_of(first: u32, local: u32, end: u32) -> u32 {
    return min(first + select(local, min(local, TOGETHER - 1u), TOGETHER < GROUP), end - 1u);
}
