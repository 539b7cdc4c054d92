// Counter-based randomness: a number depends on its key and its place in the stream, and never on
// what ran before it or beside it.

// What a key is for. Training, evaluation and viewing never share a stream.
const FOR_TRAINING = 1u;
const FOR_EVALUATION = 2u;
const FOR_VIEWING = 3u;
const FOR_SHUFFLING = 4u;
const FOR_CURRICULUM = 5u;
const FOR_REPLAY = 6u;
const FOR_MEMBERS = 7u;
const FOR_PLANNING = 8u;
const FOR_CLIPS = 9u;
const FOR_TEACHING = 10u;
const FOR_CLONING = 11u;
const FOR_RATING = 12u;
const FOR_RECORDING = 13u;
const FOR_RESAMPLING = 14u;
const FOR_STEPPING = 15u;
const FOR_HINDSIGHT = 16u;

// The streams within one episode.
const PARAMS_STREAM = 1u;
const RESET_STREAM = 2u;
const STEP_STREAM = 3u;
const ACTION_STREAM = 4u;
const STAGGER_STREAM = 5u;
const SCENERY_STREAM = 6u;
const NOISE_STREAM = 7u;
const NOISE_LEVEL_STREAM = 8u;
const DELAY_STREAM = 9u;
const SEATING_STREAM = 10u;
const ADVICE_STREAM = 11u;

struct Rng {
    counter: vec4u,
}

fn stir(v: vec4u) -> vec4u {
    let x = v.x + v.y * v.w;
    let y = v.y + v.z * x;
    let z = v.z + x * y;
    return vec4u(x, y, z, v.w + y * z);
}

// The pcg4d hash of Jarzynski and Olano.
fn hash(input: vec4u) -> vec4u {
    let mixed = stir(input * 1664525u + 1013904223u);
    return stir(mixed ^ (mixed >> vec4u(16u)));
}

fn key_for(seed: u32, purpose: u32, index: u32, time: u32) -> vec4u {
    return hash(vec4u(seed, purpose, index, time));
}

fn stream_of(key: vec4u, stream: u32, t: u32) -> Rng {
    return Rng(key + vec4u(0u, stream, t, 0u));
}

// Uniform in [0, 1). Only 24 bits are used, since more could round up to 1.
fn random4(rng: ptr<function, Rng>) -> vec4f {
    (*rng).counter.w += 1u;
    return vec4f(hash((*rng).counter) >> vec4u(8u)) * (1.0 / 16777216.0);
}

fn random(rng: ptr<function, Rng>) -> f32 {
    return random4(rng).w;
}

fn random_between(rng: ptr<function, Rng>, low: f32, high: f32) -> f32 {
    return low + (high - low) * random(rng);
}

// Four standard normal numbers, by the Box-Muller transform.
fn random_normal4(rng: ptr<function, Rng>) -> vec4f {
    let u = random4(rng);
    let radius = sqrt(max(-2.0 * log(1.0 - u.xy), vec2f(0.0)));
    return vec4f(radius.x * direction(TAU * u.z), radius.y * direction(TAU * u.w));
}
