// Sums the gradient of every weight over a chunk of samples. One workgroup owns one job over one split of
// the bands. The x axis counts jobs, and the y axis the splits of each network.
//
// A tile's job holds two bands of some of a layer's inputs in variables, and multiplies them by the derivatives
// of each output. All layers share that code, since it is slow to compile. The other jobs add up `sums.wgsl`.
#import nn/gradients nn/banded/sums generated/layer_gradients
#reads runs activations
#writes gradients

struct Tile {
    // These are in blocks. Invocation `local` holds every GROUP-th input from `4 * first + local`.
    first: u32,
    inputs: u32,
    outputs: u32,
    // These are in blocks from a row's start.
    inputs_at: u32,
    derivatives_at: u32,
    // This is in vec4s from the network's start.
    weights_at: u32,
}

// It takes every SPLITS-th pair of bands from its `number`.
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
    for (var first = 2u * number; first < max(bands, 2u * number + 1u); first += 2u * SPLITS) {
        sum_pair(tile, split, first, local);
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
        sum += activations[band_sums_at(split_band_at(split, band)) + place];
    }
    add_output_partials(split.partials + slot, 0u, sum, true);
}

// The block of an invocation's `k`-th input. Past the layer's end it repeats the last.
fn held_block(tile: Tile, k: u32, local: u32) -> u32 {
    return min(tile.first + (k * GROUP + local) / 4u, tile.inputs - 1u);
}
