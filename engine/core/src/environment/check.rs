//! Checks what an `env.toml` declares. Its names go into shaders, so they must be plain.

use indexmap::IndexMap;
use toml::{Table, Value};

use super::{Environment, Quantity};
use crate::number::grouped;
use crate::order::Order;
use crate::{Error, Result, limits};

/// The version of the functions and names that `env.wgsl` is written against.
const INTERFACE: i64 = 1;
/// Every expression has these.
pub(crate) const TAKEN: [&str; 11] = [
    "t",
    "terminated",
    "truncated",
    "pi",
    "true",
    "false",
    "action",
    "raw_action",
    "and",
    "or",
    "not",
];

/// Comes first, since another interface may have other keys.
pub(super) fn interface(table: &Table) -> Result<()> {
    let found = table.get("interface").and_then(Value::as_integer).unwrap_or(INTERFACE);
    require(
        found == INTERFACE,
        &["interface"],
        format!("must be {INTERFACE} in this version of Rollick"),
    )
}

pub(super) fn require(holds: bool, key: &[&str], demand: impl AsRef<str>) -> Result<()> {
    match holds {
        true => Ok(()),
        false => Err(Error::new(format!("`{}` {}", key.join("."), demand.as_ref())).at(key)),
    }
}

pub(super) fn at_most(key: &str, count: usize, most: usize) -> Result<()> {
    require(count <= most, &[key], format!("can have at most {most} entries"))
}

pub(super) fn range(key: &[&str], [low, high]: [f64; 2]) -> Result<()> {
    let is_sound = -1e30 <= low && low < high && high <= 1e30;
    require(is_sound, &[key, &["range"]].concat(), "must be two finite numbers, the lower first")
}

/// Returns the usual values of a quantity with these bounds, of which either end may be infinite.
fn usual(key: &[&str], bounds: [f32; 2]) -> Result<[f32; 2]> {
    let (usual, ends) = match bounds {
        [f32::NEG_INFINITY, f32::INFINITY] => ([-1.0, 1.0], [-1.0, 1.0]),
        [f32::NEG_INFINITY, high] => ([high - 2.0, high], [-1e30, high.into()]),
        [low, f32::INFINITY] => ([low, low + 2.0], [low.into(), 1e30]),
        _ => (bounds, bounds.map(f64::from)),
    };
    let help = "an end that has no bound is written `-inf` or `inf`";
    range(key, ends).map(|()| usual).map_err(|error| error.with_help(help))
}

pub(super) fn name(key: &[&str]) -> Result<()> {
    let name = key[key.len() - 1];
    let is_plain = name.len() <= limits::NAME_CHARS
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
    let demand = format!(
        "needs a name of at most {} lower-case letters, digits and `_`, with a letter first",
        limits::NAME_CHARS
    );
    require(is_plain, key, demand).map_err(Error::blaming_key)
}

/// Gives each element of an array its own entry.
fn spread(table: &str, declared: &mut IndexMap<String, Quantity>, most: usize) -> Result<()> {
    for (field, quantity) in std::mem::take(declared) {
        name(&[table, &field])?;
        let range = usual(&[table, &field], quantity.bounds)?;
        let count = quantity.count.unwrap_or(1);
        require(count > 0, &[table, &field, "count"], "must be at least 1")?;
        at_most(table, declared.len().saturating_add(count), most)?;
        for index in 0..count {
            let (name, access) = match quantity.count {
                Some(_) => (format!("{field}_{index}"), format!("{field}[{index}]")),
                None => (field.clone(), field.clone()),
            };
            require(!declared.contains_key(&name), &[table, &field], format!("repeats `{name}`"))?;
            declared.insert(name, Quantity { access, range, ..quantity.clone() });
        }
    }
    Ok(())
}

impl Environment {
    pub(super) fn complete(&mut self) -> Result<()> {
        if self.observation.is_empty() {
            self.observation = self.state.clone();
            self.observation.retain(|_, value| !value.hidden);
        }
        spread("state", &mut self.state, limits::STATE_VALUES)?;
        spread("observation", &mut self.observation, limits::OBSERVATIONS)?;
        spread("signals", &mut self.signals, limits::STATE_VALUES)?;
        spread("advice", &mut self.advice, limits::STATE_VALUES)?;
        require(
            self.state.values().any(|value| !value.hidden),
            &["state"],
            "needs a value that is not hidden",
        )?;
        self.check_actions()?;
        self.give_default_keys();
        self.check_params()?;
        self.check_names()?;
        self.check_showing()?;
        self.check_seats()?;
        self.check_goal()?;
        self.check_finite()?;
        self.check_tables()?;
        if let Some(unknown) = self.uses.iter().find(|used| rollick_shaders::module(used).is_none())
        {
            let error = Error::new(format!("there is no module `{unknown}`")).at(["uses"]);
            return Err(error.suggesting(unknown, rollick_shaders::module_names()));
        }
        self.uses.order_by(Ord::cmp);
        self.uses.dedup();
        self.grid.as_ref().map_or(Ok(()), super::Grid::check)
    }

    fn check_actions(&self) -> Result<()> {
        if self.choices.is_empty() == self.controls.is_empty() {
            let error = Error::new("an environment needs either `[choices]` or `[controls]`");
            return Err(error.at(["controls"]));
        }
        at_most("choices", self.choices.len(), limits::ACTIONS)?;
        at_most("controls", self.controls.len(), limits::ACTIONS)?;
        require(self.choices.len() != 1, &["choices"], "needs two or more")?;
        let demand = "needs `[choices]`, not `[controls]`";
        require(self.is_discrete() || !self.action_mask, &["action_mask"], demand)?;
        (self.controls.iter()).try_for_each(|(name, control)| {
            range(&["controls", name], control.range.map(f64::from))
        })
    }

    fn check_params(&self) -> Result<()> {
        at_most("params", self.params.len(), limits::PARAMS)?;
        self.params.iter().try_for_each(|(name, param)| {
            range(&["params", name], param.range)?;
            let is_within = (param.range[0]..=param.range[1]).contains(&param.default);
            require(is_within, &["params", name, "default"], "must lie within its `range`")
        })
    }

    /// Those that expressions use.
    fn check_names(&self) -> Result<()> {
        fn shown(declared: &IndexMap<String, Quantity>) -> Vec<&String> {
            declared.iter().filter(|(_, value)| !value.hidden).map(|(name, _)| name).collect()
        }
        let mut taken = Vec::from(TAKEN);
        taken.extend(self.agents.iter().flat_map(|_| ["agent", "moved"]));
        for (table, names) in [
            ("state", shown(&self.state)),
            ("signals", shown(&self.signals)),
            ("advice", self.advice.keys().collect()),
            ("vectors", self.vectors.keys().collect()),
            ("choices", self.choices.keys().collect()),
            ("controls", self.controls.keys().collect()),
            ("params", self.params.keys().collect()),
        ] {
            for found in names {
                name(&[table, found])?;
                let demand = "has a name that means something else in expressions";
                require(!taken.contains(&found.as_str()), &[table, found], demand)
                    .map_err(Error::blaming_key)?;
                taken.push(found);
            }
        }
        self.vectors.iter().try_for_each(|(name, vector)| {
            let is_known = |part| self.state.contains_key(part) || self.signals.contains_key(part);
            let demand = "must name two state values or signals";
            require(vector.parts.iter().all(is_known), &["vectors", name, "parts"], demand)
        })
    }

    fn check_showing(&self) -> Result<()> {
        require(self.step_seconds > 0.0, &["step_seconds"], "must be more than 0")?;
        let is_watchable = (0.1..=1000.0).contains(&self.steps_per_second());
        let demand = "must give 0.1 to 1,000 steps in a second of showing, with `playback_speed`";
        require(is_watchable, &["step_seconds"], demand)?;
        let has_area =
            |axis: usize| (1e-6..1e9).contains(&(self.view.high[axis] - self.view.low[axis]));
        require(has_area(0) && has_area(1), &["view"], "needs `low` below and left of `high`")?;
        let is_state = self.map.iter().flatten().all(|name| self.state.contains_key(name));
        require(is_state, &["map"], "must name two state values")?;
        let within = |key, count, least, most| {
            let demand = format!("must be from {least} to {most}");
            require((least..=most).contains(&count), &["shapes", key], demand)
        };
        within("crowd", self.shapes.crowd, 1, limits::CROWD_SHAPES)?;
        within("focus", self.shapes.focus, self.shapes.crowd, limits::FOCUS_SHAPES)
    }

    fn check_finite(&self) -> Result<()> {
        let Some(finite) = self.finite else { return Ok(()) };
        require(self.is_discrete(), &["finite"], "needs `[choices]`, not `[controls]`")?;
        require(finite.draws <= 2, &["finite", "draws"], "must be from 0 to 2")?;
        for (index, value) in self.lasting_state() {
            let is_whole = value.bounds.iter().all(|end| end.fract() == 0.0 && end.abs() < 1e6);
            let key = ["state", &self.state.keys()[index], "range"];
            require(is_whole, &key, "must be whole numbers in a finite environment")?;
        }
        let each_state = self.choices.len() as u64 * u64::from(finite.outcomes());
        let is_small = self.state_count().saturating_mul(each_state) <= limits::TRANSITIONS;
        let most = grouped(limits::TRANSITIONS);
        require(is_small, &["finite"], format!("allows at most {most} states × choices × 4^draws"))
    }
}
