//! The environment of a log that has no other: its columns, as names for terms to read.

use toml::{Table, Value};

use super::{Dataset, Ending, Role};
use crate::environment::{Source, TAKEN};
use crate::limits;

/// Gives each column a name that expressions can spell, and that no other has.
struct Names(Vec<String>);

impl Names {
    fn of(&mut self, header: &str) -> String {
        let lower = header.to_lowercase();
        let words =
            lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut plain = Vec::from_iter(words).join("_");
        if !plain.starts_with(|c: char| c.is_ascii_lowercase()) {
            plain.insert(0, 'x');
        }
        plain.truncate(limits::NAME_CHARS - 4);
        let numbered = (2..).map(|number| format!("{plain}_{number}"));
        let free = [plain.clone()].into_iter().chain(numbered).find(|name| !self.0.contains(name));
        self.0.push_mut(free.unwrap_or_default()).clone()
    }
}

impl Dataset {
    /// Each quantity's `doc` is the name of its column, by which another log's is found.
    pub fn environment(&self, name: &str) -> Source {
        let mut names = Names(TAKEN.map(String::from).into());
        let mut declare = |place: usize, header: &str| {
            let [low, high] = self.range(place).map(|end| end.clamp(-1e29, 1e29));
            let margin = if low < high { 0.0 } else { low.abs().max(1.0) };
            let range =
                [low - margin, high + margin].map(|end| end.to_string().parse().unwrap_or(0.0));
            let doc = self.columns[place].name.as_str();
            let fields = [("doc".into(), doc.into()), ("range".into(), Vec::from(range).into())];
            (names.of(header), Value::Table(Table::from_iter(fields)))
        };
        let own = |place: usize| (place, self.columns[place].name.as_str());
        let mut table = |columns: &mut dyn Iterator<Item = (usize, &str)>| {
            Table::from_iter(columns.map(|(place, header)| declare(place, header)))
        };
        let mut signals = table(&mut self.places(Role::Reward).map(own));
        let paid = if signals.is_empty() { "0" } else { "reward" };
        let observation = table(&mut self.places(Role::Observation).map(own));
        // The word `action` means all of the controls.
        let mut controls = self.places(Role::Control).map(own);
        let controls = table(
            &mut controls
                .by_ref()
                .map(|(at, name)| (at, if name == "action" { "control" } else { name })),
        );
        let is_observed = |name: &str| self.places(Role::Observation).any(|at| own(at).1 == name);
        let unobserved = self.places(Role::State).filter(|_| self.knows_next_states()).map(own);
        let unobserved = unobserved.filter(|(_, name)| !is_observed(name));
        let mut state = observation.clone();
        state.extend(table(&mut unobserved.take(limits::STATE_VALUES - observation.len())));
        signals
            .extend(table(&mut self.places(Role::Signal).take(limits::STATE_VALUES - 1).map(own)));
        let choices =
            self.places(Role::Choice).flat_map(|place| 0..=self.range(place)[1].max(1.0) as u32);
        let choices =
            choices.map(|choice| (names.of(&format!("choice_{choice}")), Table::new().into()));

        let longest =
            self.episodes.iter().map(|episode| episode.steps).fold(1, u32::max).min(100_000);
        let text = format!(
            "interface = 1\nlogged = true\nsummary = 'The columns of a log.'
            defaults = {{ env.max_steps = {longest}, reward.logged.expr = '{paid}', score.expr = '{paid}' }}"
        );
        let mut root: Table = text.parse().expect("it holds no user's text");
        root.insert("name".into(), name.into());
        if self.episodes.iter().any(|episode| episode.ending == Ending::Terminated) {
            root.insert("terminates".into(), "The log says so.".into());
        }
        let tables = [
            ("choices", choices.collect()),
            ("controls", controls),
            ("observation", observation),
            ("state", state),
            ("signals", signals),
        ];
        let tables = tables.into_iter().filter(|(_, table)| !table.is_empty());
        root.extend(tables.map(|(key, table)| (key.into(), table.into())));
        Source { toml: root.to_string(), wgsl: String::new() }
    }

    /// The next row is of no use to a log whose rows need not follow each other.
    pub(super) fn knows_next_states(&self) -> bool {
        self.has(Role::NextState) || !self.has(Role::NextObservation)
    }
}
