//! The WGSL that `env.wgsl` is written against.

use indexmap::IndexMap;

use super::{Environment, Quantity};

/// A function that `env.wgsl` can define for the engine to call: its name, its signature, and a call of it.
type Function = (&'static str, String, String);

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
    /// All that the engine may call. In a game, some are told which agent they are for.
    pub fn functions(&self) -> [Function; 9] {
        let agent = self.agents.map(|_| ("agent: u32", "0u"));
        let action = match self.agents.is_some() && !self.has_turns() {
            true => Some(("a: array<Action, AGENTS>", "array<Action, AGENTS>()")),
            false => Some(("a: Action", "Action()")),
        };
        let (state, params) = (Some(("s: State", "State()")), Some(("p: Params", "Params()")));
        let rng = Some(("rng: ptr<function, Rng>", "&rng"));
        let function = |name, arguments: &[Option<(&str, &str)>], result: &str| {
            let (declared, given): (Vec<_>, Vec<_>) = arguments.iter().flatten().copied().unzip();
            let (declared, given) = (declared.join(", "), given.join(", "));
            match result {
                "" => (name, format!("({declared})"), format!("{name}({given});")),
                _ => (
                    name,
                    format!("({declared}) -> {result}"),
                    format!("let of_{name}: {result} = {name}({given});"),
                ),
            }
        };
        [
            function("reset", &[params, rng], "State"),
            function("step", &[state, action, params, rng], "Outcome"),
            function("observe", &[state, agent, params], "Observation"),
            function("measure", &[state, agent, params], "Signals"),
            function("draw_world", &[params], ""),
            function("draw_agent", &[state, agent, params, Some(("focus: bool", "true"))], ""),
            function(
                "allowed",
                &[state, agent, Some(("choice: Action", "Action()")), params],
                "bool",
            ),
            function("turn", &[state, params], "u32"),
            function("advise", &[state, agent, params, rng], "Advice"),
        ]
    }

    /// Whether the engine calls this one of `functions`. The name of one that it does not call is like any other.
    pub(super) fn calls(&self, function: &str) -> bool {
        match function {
            "allowed" => self.action_mask,
            "turn" => self.has_turns(),
            "advise" => !self.advice.is_empty(),
            _ => true,
        }
    }

    /// Whether its WGSL has this one of `functions`.
    pub fn defines(&self, function: &str) -> bool {
        self.defined.contains(&function)
    }

    /// Whether the engine cannot stand in for this one of `functions`.
    pub(super) fn needs(&self, function: &str) -> bool {
        let is_state = |seen: &Quantity| self.state.values().any(|own| own.access == seen.access);
        match function {
            _ if !self.can_play() => false,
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
            false if !self.can_play() => {
                record("Action", (0..self.controls.len()).map(|at| format!("column{at}: f32")))
            }
            false => record("Action", numbers(self.controls.keys())),
        };
        code += &record("Advice", quantities(&self.advice));
        if let Some(seats) = self.agents {
            code += &format!("const AGENTS = {}u;\n", seats.count);
        }
        if let Some(grid) = &self.grid {
            let constant = |(kind, name): (usize, &String)| {
                format!("const CELL_{} = {kind}u;\n", name.to_ascii_uppercase())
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
