//! Generates the passes that take a band through the layers, from and to the places of `bands.wgsl`.

use super::matrix::Matrix;
use super::sweep::Sweep;
use crate::nn::Networks;
use crate::nn::layers::{Layer, LayerNorm, Linear};
use crate::runtime::wgsl::emit;

/// Where a row of `bands.wgsl` keeps a layer's outputs, and the sums that its LayerNorm takes.
pub(super) fn places_in_row(networks: &Networks, layer: Linear) -> [String; 2] {
    let sums_at = norm_of(networks, layer).map(LayerNorm::sums_at);
    [format!("{}u", layer.outputs_at), sums_at.unwrap_or_default()]
}

/// Defines `forward`, from the inputs to the head. The way back needs what it stores if `is_kept`.
/// `places` gives the blocks at which a layer's outputs are stored, and the sums that its LayerNorm takes.
pub(super) fn forward(networks: &Networks, places: impl Fn(Linear) -> [String; 2]) -> String {
    let (first, head, mut code) = (networks.first(), networks.head(), String::new());
    let input = |k| format!("load_input(band, {k}u)");
    let mut sweep = Sweep::from_few(Matrix::forth(first), first.input_width, input);
    if first.remembered > 0 {
        sweep.then(
            "if unit < 4u * MEMORY_BLOCKS { y += load_input(band, 4u * INPUT_BLOCKS + unit); }",
        );
    }
    for layer in networks.linears().take(head.number) {
        let [at, sums_at] = places(layer);
        if layer != first {
            sweep.multiply(Matrix::forth(layer), networks.tuning, &at);
        }
        if let Some(norm) = norm_of(networks, layer) {
            emit!(code, "var<private> spread{}: Spread;", layer.number);
            norm.forward(&mut sweep, &sums_at);
        }
        sweep.then("y = activated(y);");
        let feeds_head = layer.number + 1 == head.number;
        if sweep.is_in_product() && !feeds_head {
            sweep.store(&at);
            sweep.resume("", &at);
        } else if !feeds_head || norm_of(networks, layer).is_none() {
            sweep.then(&format!("if is_kept {{ store_unit(band, {at}, unit, y); }}"));
        }
    }
    let body = sweep.into_few(Matrix::forth(head), 0..head.output_width, "store_head(band, k, y);");
    format!("{code}fn forward(network: u32, band: Band, is_kept: bool) {{\n{body}}}\n")
}

/// Defines `backward`, from the derivatives by the head. It takes the sums of `sums.wgsl`, and stores the
/// derivatives that the other weights' gradient needs.
pub(super) fn backward(networks: &Networks) -> String {
    let (first, head) = (networks.first(), networks.head());
    let by_head = |k| format!("load_unit(band, ROW_HEAD_DERIVATIVES, {k}u)");
    let mut sweep = Sweep::from_few(Matrix::back(head), head.output_width, by_head);
    for layer in networks.linears().rev().skip(1) {
        match norm_of(networks, layer) {
            Some(norm) => norm.activate_again(&mut sweep),
            None => {
                sweep.then(&format!("let output = load_unit(band, {}u, unit);", layer.outputs_at))
            }
        }
        for k in (0..head.output_width).filter(|_| layer.number + 1 == head.number) {
            let slot =
                format!("{} + {}u", head.block_at(&format!("{}u", k / 4), "unit / 4u"), k % 4);
            sweep.then(&format!(
                "set_later_sum(band, {slot}, unit % 4u, over_turns(times(given{k}, output)));"
            ));
        }
        sweep.then("y = through_activation(y, output);");
        if let Some(norm) = norm_of(networks, layer) {
            norm.backward(&mut sweep);
        }
        sweep.then(&format!("set_later_sum(band, {}u, unit, over_turns(y));", layer.biases_at));
        if layer != first {
            go_back(&mut sweep, networks, layer, true);
        }
    }
    if first.remembered > 0 {
        sweep.then(
            "if unit < 4u * MEMORY_BLOCKS { store_unit(band, FIRST_DERIVATIVES_AT, unit, y); }",
        );
    }
    for k in 0..first.input_width {
        let slot = first.block_at("unit / 4u", &format!("{}u", k / 4));
        sweep.declare(&format!("input{k}"), &format!("load_input(band, {k}u)"));
        sweep.then(&format!(
            "set_first_sum(band, {slot} + unit % 4u, {}u, over_turns(times(y, input{k})));",
            k % 4
        ));
    }
    format!("fn backward(network: u32, band: Band) {{\n{}}}\n", sweep.finish())
}

/// Defines `find_slopes`, which puts the first output's derivatives in place of the inputs that follow the observation.
pub(super) fn slopes(networks: &Networks) -> String {
    let first = networks.first();
    let mut sweep = Sweep::from_few(Matrix::back(networks.head()), 1, |_| "everywhere(1.0)".into());
    for layer in networks.layers.iter().rev().skip(1) {
        let layer = layer.linear().expect("slopes are taken through linear layers alone");
        sweep.then(&format!(
            "y = through_activation(y, load_unit(band, {}u, unit));",
            layer.outputs_at
        ));
        if layer != first {
            go_back(&mut sweep, networks, layer, false);
        }
    }
    let inputs = networks.observations() as u32..first.input_width;
    let body = sweep.into_few(Matrix::back(first), inputs, "store_unit(band, 0u, k, y);");
    format!("fn find_slopes(network: u32, band: Band) {{\n{body}}}\n")
}

/// From the derivatives by a layer's sums to those by its inputs.
fn go_back(sweep: &mut Sweep, networks: &Networks, layer: Linear, is_kept: bool) {
    let [at, below] =
        [layer.derivatives_at, layer.derivatives_at - layer.inputs].map(|at| format!("{at}u"));
    if is_kept || sweep.is_in_product() {
        sweep.store(&at);
    }
    if sweep.is_in_product() {
        sweep.resume("", &at);
    }
    sweep.multiply(Matrix::back(layer), networks.tuning, &below);
}

fn norm_of(networks: &Networks, linear: Linear) -> Option<LayerNorm> {
    networks.layers.iter().find_map(|layer| match layer {
        Layer::LayerNorm(norm) if norm.of.number == linear.number => Some(*norm),
        _ => None,
    })
}

/// Padding has a sum, a scale and a shift of zero.
impl LayerNorm {
    /// Where a row keeps its layer's sums.
    fn sums_at(self) -> String {
        format!("ROW_NORM_DERIVATIVES + {}u", self.at)
    }

    /// The first slots of its scales and its shifts.
    fn slots(self) -> [String; 2] {
        [self.at, self.at + self.of.outputs].map(|at| format!("NORM_AT + {at}u"))
    }

    /// Declares `scale`, `shift`, and `normal`, which is the normalised `sum`.
    fn normalize(self, sum: &str) -> String {
        let [scales, shifts] = self.slots();
        format!(
            "let scale = number_at(network + {scales}, unit);
        let shift = everywhere(number_at(network + {shifts}, unit));
        let normal = normalized({sum}, spread{});",
            self.of.number
        )
    }

    fn normalize_again(self) -> String {
        self.normalize(&format!("load_unit(band, {}, unit)", self.sums_at()))
    }

    fn forward(self, sweep: &mut Sweep, sums_at: &str) {
        let (n, width) = (self.of.number, self.of.output_width);
        sweep.declare(&format!("moments{n}"), "Moments()");
        sweep.then(&format!(
            "if unit < {width}u {{ moments{n} = with_unit(moments{n}, unit, y); }}"
        ));
        sweep.store(sums_at);
        sweep.resume(&format!("spread{n} = spread_of(moments{n}, {width}.0);"), sums_at);
        sweep.then(&self.normalize("y"));
        sweep.then("y = add_weighted(normal, scale, shift);");
    }

    /// Declares `output`. That costs less than to load it as well as the sum.
    fn activate_again(self, sweep: &mut Sweep) {
        sweep.then(&self.normalize_again());
        sweep.then("let output = activated(add_weighted(normal, scale, shift));");
    }

    /// It follows `activate_again`, and leads from the derivatives by its outputs to those by the layer's sums.
    fn backward(self, sweep: &mut Sweep) {
        let (n, width, [scales, shifts]) = (self.of.number, self.of.output_width, self.slots());
        let at = format!("{}u", self.of.derivatives_at);
        sweep.declare(&format!("mean{n}"), "Unit()");
        sweep.declare(&format!("along{n}"), "Unit()");
        sweep.then(&format!(
            "set_later_sum(band, {scales}, unit, over_turns(times(y, normal)));
        set_later_sum(band, {shifts}, unit, over_turns(y));
        mean{n} = add_weighted(y, scale, mean{n});
        along{n} = add_weighted(times(y, normal), scale, along{n});"
        ));
        sweep.store(&at);
        sweep.resume("", &at);
        sweep.then(&self.normalize_again());
        sweep.then(&format!(
            "let common_part = (mean{n} + times(normal, along{n})) * (f32(unit < {width}u) / {width}.0);
        y = times(y * scale - common_part, spread{n}.shrink);"
        ));
    }
}
