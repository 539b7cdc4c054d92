// Sums the gradient of every weight over a chunk of samples. One workgroup owns one job over one split of
// the bands. The x axis counts jobs, and the y axis the splits of each network.
//
// A tile's job holds HELD_BANDS bands of some of a layer's inputs in variables, and multiplies them by the derivatives
// of each output. All layers share that code, since it is slow to compile. The other jobs add up `sums.wgsl`.
#import nn/gradients nn/banded/sums generated/layer_gradients
#reads runs activations
#writes gradients

struct Tile {
    // These are in blocks. Invocation `local` holds every GROUP-th pair of inputs from `2 * first + local`.
    first: u32,
    inputs: u32,
    outputs: u32,
    // These are in blocks from a row's start.
    inputs_at: u32,
    derivatives_at: u32,
    // This is in vec4s from the network's start.
    weights_at: u32,
}

// It takes every SPLITS-th stretch of HELD_BANDS bands from its `number`.
struct Split {
    run: u32,
    network: u32,
    number: u32,
    // The chunk's number of bands.
    bands: u32,
    partials: u32,
}

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let network = group.y % args.networks;
    let number = group.y / args.networks;
    let bands = (chunk_size(run) + BAND - 1u) / BAND;
    let split = Split(run, network, number, bands, partials_at(run, number, network));
    if group.x >= TILES {
        for (var turn = 0u; turn < rolled(SUMMED_SLOTS); turn++) {
            sum_bands(split, ((group.x - TILES) * SUMMED_SLOTS + turn) * GROUP + local);
        }
        return;
    }
    let tile = tile_of(group.x);
    // An empty split still takes one turn, to write its zeros.
    for (var first = HELD_BANDS * number; first < max(bands, HELD_BANDS * number + 1u); first += HELD_BANDS * SPLITS) {
        sum_held(tile, split, first, local);
    }
}

// Past the chunk's end it repeats the last.
fn split_band_at(split: Split, band: u32) -> u32 {
    return row_at(split.run, split.network, min(band, max(split.bands, 1u) - 1u) * BAND_ROWS);
}

fn sum_bands(split: Split, place: u32) {
    let slot = place + select(0u, WIDE_WEIGHTS, place >= FIRST_WEIGHTS);
    if slot >= SLOTS {
        return;
    }
    var sum = vec4f(0.0);
    for (var band = split.number; band < split.bands; band += SPLITS) {
        for (var part = 0u; part < 4u; part++) {
            sum[part] += unpaired(activations_in_pairs[band_sum_at(split_band_at(split, band), place, part)]).x;
        }
    }
    add_partials(split.partials + slot, sum);
}

// The number of an invocation's `k`-th pair of inputs. Past the layer's end it repeats the last.
fn held_pair(tile: Tile, k: u32, local: u32) -> u32 {
    return min(2u * tile.first + k * GROUP + local, 2u * tile.inputs - 1u);
}

// Where a split keeps the sums of one output's weights on a pair of inputs.
fn sums_at(tile: Tile, split: Split, output: u32, pair: u32) -> u32 {
    return 2u * (split.partials + tile.weights_at + output / 4u * 4u * tile.inputs + output % 4u) + pair / 2u * 8u + pair % 2u;
}

// Four samples of one unit, from the vec4 `at`.
fn row_of(at: u32) -> vec4f {
    return vec4f(unpaired(activations_in_pairs[2u * at]), unpaired(activations_in_pairs[2u * at + 1u]));
}
