//! From a CSV file to a log, row by row.

use std::collections::HashMap;
use std::io::Read;

use super::columns::Picked;
use super::{Column, Dataset, Ending, Role, Span};
use crate::experiment::Data;
use crate::experiment::data::ActionKind;
use crate::number::grouped;
use crate::spreadsheet::{Line, Spreadsheet, head_of, quoted};
use crate::{Error, Result, limits};

const SORTING: &str = "sort the rows by episode, and then by step";

impl Dataset {
    /// Errors call the file `data.file`. Beyond the log itself, it needs a few megabytes.
    pub fn read(data: &Data, mut file: impl Read) -> Result<Self> {
        let head = head_of(&mut file)
            .map_err(|error| Error::new(format!("cannot read `{}`: {error}", data.file)))?;
        let sheet = Spreadsheet::read(&data.file, &head)?;
        let picked = Picked::of(data, &sheet)?;
        let mut reader = Reader {
            data,
            picked: &picked,
            log: Self::default(),
            latest: None,
            ended: HashMap::new(),
            stride: None,
            gaps: vec![None; picked.others.len()],
        };
        let decimal = (data.decimal, "data.decimal");
        sheet.each_line(head.chain(file), [&picked.places(), &picked.others], decimal, |line| {
            reader.add(line)
        })?;
        reader.finish(&sheet)
    }
}

/// The row before the one that is being read.
struct Latest {
    row: usize,
    episode: String,
    step: Option<f64>,
}

struct Reader<'a> {
    data: &'a Data,
    picked: &'a Picked,
    log: Dataset,
    latest: Option<Latest>,
    /// The last row of each episode that another has followed.
    ended: HashMap<String, usize>,
    /// What the column of steps counts by.
    stride: Option<f64>,
    /// For each of the other columns, the first row in which it has no number.
    gaps: Vec<Option<usize>>,
}

impl Reader<'_> {
    fn add(&mut self, line: &mut Line) -> Result<()> {
        if self.log.values.len() >= limits::LOG_VALUES {
            let (file, most) = (&self.data.file, grouped(limits::LOG_VALUES as u64));
            return Err(Error::new(format!("`{file}` has more than the limit of {most} values"))
                .with_help("keep fewer episodes, or fewer columns"));
        }
        for (place, column) in &self.picked.numbers {
            let value = line.number(*place)?;
            let must_be_choice = self.data.action_kind == ActionKind::Choice;
            if column.role == Role::Control && must_be_choice && !is_choice(value) {
                let most = limits::ACTIONS - 1;
                return Err(line.fault(*place, &format!("is no whole number from 0 to {most}")));
            }
            self.log.values.push(value);
        }
        for (place, gap) in self.picked.others.iter().zip(&mut self.gaps) {
            let value = line.number_if_any(*place);
            *gap = gap.or(value.is_none().then_some(line.row()));
            self.log.values.push(value.unwrap_or_default());
        }
        let is_new = self.begins_episode(line)?;
        self.check_step(line, is_new)?;

        let is_set = |column: Option<usize>| column.map_or(Ok(false), |place| line.flag(place));
        let ending = match (is_set(self.picked.terminated)?, is_set(self.picked.truncated)?) {
            (true, true) if self.picked.marks_any_ending => Ending::Truncated,
            (true, _) => Ending::Terminated,
            (false, true) => Ending::Truncated,
            (false, false) => Ending::Unfinished,
        };
        let (first, cut_every) = (self.log.steps(), self.data.cut_every);
        match self.log.episodes.last_mut().filter(|_| !is_new) {
            Some(last) if last.steps != cut_every => {
                (last.steps, last.ending) = (last.steps + 1, ending)
            }
            full => {
                full.into_iter().for_each(|last| last.ending = Ending::Cut);
                self.log.episodes.push(Span { first, steps: 1, ending });
            }
        }
        Ok(())
    }

    fn begins_episode(&mut self, line: &Line) -> Result<bool> {
        let has_ended =
            self.log.episodes.last().is_none_or(|last| last.ending != Ending::Unfinished);
        let (row, place) = (line.row(), self.picked.episode);
        let name = place.map_or(Ok(""), |place| line.text(place))?;
        let latest =
            self.latest.get_or_insert_with(|| Latest { row, episode: name.into(), step: None });
        let before = std::mem::replace(&mut latest.row, row);
        let Some(place) = place.filter(|_| before != row) else { return Ok(has_ended) };
        let is_same = latest.episode == name;
        let ended =
            if is_same { has_ended.then_some(before) } else { self.ended.get(name).copied() };
        if let Some(ended) = ended {
            let cause =
                format!("is an episode that ended in row {ended}, so its steps are out of order");
            return Err(line.fault(place, &cause).with_help(SORTING));
        }
        if !is_same {
            self.ended.insert(std::mem::replace(&mut latest.episode, name.into()), before);
        }
        Ok(!is_same)
    }

    fn check_step(&mut self, line: &mut Line, is_new: bool) -> Result<()> {
        let (Some(place), Some(latest)) = (self.picked.step, &mut self.latest) else {
            return Ok(());
        };
        // A count or a time may be too large for 32 bits.
        let rounded = line.number(place)?;
        let step = line
            .text(place)?
            .parse()
            .ok()
            .filter(|step: &f64| *step as f32 == rounded)
            .unwrap_or(f64::from(rounded));
        let Some(before) = latest.step.replace(step).filter(|_| !is_new) else { return Ok(()) };
        let stride = *self.stride.get_or_insert(step - before);
        let knows_next =
            self.picked.numbers.iter().any(|(_, one)| one.role == Role::NextObservation);
        if step <= before {
            let cause = format!("follows {before}, so the steps are out of order");
            let help = format!(
                "{SORTING}; if an episode begins here, name the column that says so as `data.episode`"
            );
            return Err(line.fault(place, &cause).with_help(help));
        }
        if !knows_next && !(0.5 * stride..1.5 * stride).contains(&(step - before)) {
            let cause = format!("follows {before}, so a step is missing or out of order");
            let help = format!("{SORTING}; after a gap, begin another episode");
            return Err(line.fault(place, &cause).with_help(help));
        }
        Ok(())
    }

    fn finish(self, sheet: &Spreadsheet) -> Result<Dataset> {
        let Self { mut log, picked, gaps, data, .. } = self;
        log.columns.extend(picked.numbers.iter().map(|(_, column)| column.clone()));
        let mut is_kept = vec![true; log.width()];
        for (place, gap) in picked.others.iter().zip(gaps) {
            let name = sheet.header(*place);
            is_kept.push(gap.is_none());
            match gap {
                None => log.columns.push(Column { role: Role::Signal, name: name.into() }),
                Some(row) => log.remarks.push(format!(
                    "{} is left out, since it has no number in row {row}.",
                    quoted(name)
                )),
            }
        }
        let mut is_kept = is_kept.iter().cycle();
        log.values.retain(|_| is_kept.next() == Some(&true));
        log.values.shrink_to_fit();

        let action = log.places(Role::Control).start;
        if picked.may_be_choice && log.column(action).all(is_choice) {
            log.columns[action].role = Role::Choice;
        }
        if log.episodes.iter().all(|episode| log.transitions(*episode).is_empty()) {
            return Err(Error::new(format!("no step of `{}` is followed by another", data.file))
                .with_help(
                    "give each episode two rows or more, or add `next_observation:NAME` columns",
                ));
        }
        Ok(log.sealed())
    }
}

fn is_choice(value: f32) -> bool {
    value.fract() == 0.0 && (0.0..limits::ACTIONS as f32).contains(&value)
}
