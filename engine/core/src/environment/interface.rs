//! The WGSL that `env.wgsl` is written against.

use indexmap::IndexMap;

use super::{Environment, Quantity};

/// What `env.wgsl` can define for the engine to call: each function's name, its signature, and a call of it.
pub const FUNCTIONS: [(&str, &str, &str); 7] = [
    (
        "reset",
        "(p: Params, rng: ptr<function, Rng>) -> State",
        "let s: State = reset(Params(), &rng);",
    ),
    (
        "step",
        "(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome",
        "let next: Outcome = step(State(), Action(), Params(), &rng);",
    ),
    (
        "observe",
        "(s: State, p: Params) -> Observation",
        "let seen: Observation = observe(State(), Params());",
    ),
    (
        "measure",
        "(s: State, p: Params) -> Signals",
        "let signals: Signals = measure(State(), Params());",
    ),
    ("draw_world", "(p: Params)", "draw_world(Params());"),
    ("draw_agent", "(s: State, p: Params, focus: bool)", "draw_agent(State(), Params(), true);"),
    (
        "allowed",
        "(s: State, choice: Action, p: Params) -> bool",
        "let is_allowed: bool = allowed(State(), Action(), Params());",
    ),
];

/// The structs that Rollick declares for it.
pub(super) const TYPES: [&str; 7] =
    ["State", "Observation", "Signals", "Params", "Action", "Outcome", "Rng"];

/// WGSL has no empty structs.
fn record(name: &str, fields: impl Iterator<Item = String>) -> String {
    let fields = fields.reduce(|all, next| format!("{all}, {next}"));
    format!("struct {name} {{ {} }}\n", fields.unwrap_or("unused: f32".into()))
}

fn numbers<'a>(names: impl Iterator<Item = &'a String>) -> impl Iterator<Item = String> {
    names.map(|name| format!("{name}: f32"))
}

fn quantities(declared: &IndexMap<String, Quantity>) -> impl Iterator<Item = String> {
    declared.values().filter_map(|quantity| match quantity.count {
        Some(count) => {
            Some(format!("{}: array<f32, {count}>", quantity.access.strip_suffix("[0]")?))
        }
        None => Some(format!("{}: f32", quantity.access)),
    })
}

impl Environment {
    /// Whether the engine calls this one of `FUNCTIONS`. Without a mask, `allowed` is a name like any other.
    pub(super) fn calls(&self, function: &str) -> bool {
        function != "allowed" || self.action_mask
    }

    /// Whether its WGSL has this one of `FUNCTIONS`.
    pub fn defines(&self, function: &str) -> bool {
        self.defined.contains(&function)
    }

    /// Whether the engine cannot stand in for this one of `FUNCTIONS`.
    pub(super) fn needs(&self, function: &str) -> bool {
        let is_state = |seen: &Quantity| self.state.values().any(|own| own.access == seen.access);
        match function {
            "observe" => !self.observation.values().all(is_state),
            "measure" => !self.signals.is_empty(),
            "draw_world" | "draw_agent" => false,
            _ => self.calls(function),
        }
    }

    /// The structs and constants of its `env.toml`, and the files that it can call beside `math` and
    /// `random`.
    pub fn interface(&self) -> String {
        let file = |path| rollick_shaders::file(path).expect("the file is built in");
        let mut code = record("State", quantities(&self.state))
            + &record("Params", numbers(self.params.keys()))
            + &record("Signals", quantities(&self.signals))
            + &record("Observation", quantities(&self.observation));
        code += &match self.is_discrete() {
            true => "alias Action = u32;\n".into(),
            false => record("Action", numbers(self.controls.keys())),
        };
        if let Some(grid) = &self.grid {
            let constant = |(kind, name): (usize, &String)| {
                format!("const CELL_{} = {kind}u;\n", name.to_uppercase())
            };
            code.extend(grid.cells.keys().enumerate().map(constant));
            code += file("environment/grid");
        }
        if !self.tables.is_empty() {
            code = code + &self.table_constants() + file("environment/tables");
        }
        code + file("environment/shapes") + file("environment/outcome")
    }
}
