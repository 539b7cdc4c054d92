//! The frames that a view records, and their drawings.

use std::cell::RefCell;
use std::rc::Rc;

use rollick_core::environment::{Allowed, Plot, Shapes};
use rollick_core::limits::WORLD_SHAPES;
use rollick_core::message::{Step, Viewed};
use rollick_core::scene::{self, Drawing, Role};

use super::{Contents, Job};
use crate::environment::{DrawnShape, action_blocks, lane, term_blocks};
use crate::experience::{Pass, Shape};
use crate::runtime::{Kernel, LOAD, Layout, Type};

/// One recorded step of one lane.
pub(super) fn frame(shape: &Shape) -> Layout {
    let inputs = Type::blocks(shape.networks.input_blocks());
    let mut frame = Layout::new("Frame")
        // It is 0 where the lane did not play.
        .field("played", Type::U32)
        .field("is_training", Type::U32)
        .field("t", Type::U32)
        .field("seat", Type::U32)
        .field("fault", Type::U32)
        .field("terminated", Type::U32)
        .field("truncated", Type::U32)
        .field("allowed", Type::U32)
        .field("next_allowed", Type::U32)
        .field("value", Type::F32)
        .field("reward", Type::F32)
        .field("score", Type::F32)
        .field("observation", inputs)
        .field("next_observation", inputs)
        .field("policy", Type::blocks(shape.networks.head_blocks()))
        .field("action", Type::blocks(action_blocks(&shape.plan)))
        .field("terms", Type::blocks(term_blocks(&shape.plan)));
    if shape.plan.valued_terms() > 0 {
        frame = frame.field("term_values", Type::blocks(term_blocks(&shape.plan)));
    }
    if shape.plan.experiment.counts_visits() {
        frame = frame.field("visits", Type::U32);
    }
    lane::with_state_and_params(frame, &shape.plan)
}

/// Defines `take_readings`, which fills in the fields that only some experiments' frames have.
pub(super) fn readings(shape: &Shape) -> String {
    let readings = [
        (shape.plan.valued_terms() > 0, "    (*frame).term_values = expected_terms(run, seen);\n"),
        (shape.plan.experiment.counts_visits(), "    (*frame).visits = visits_of(run, lane);\n"),
    ];
    let body = String::from_iter(readings.map(|(is_taken, line)| if is_taken { line } else { "" }));
    format!(
        "fn take_readings(run: u32, lane: Lane, seen: Features, frame: ptr<function, Frame>) {{\n{body}}}\n"
    )
}

fn draw_kernel(shape: &Shape, file: &'static str) -> Kernel {
    let environment = &shape.plan.environment;
    Kernel::new(file)
        .cost(environment.work().draw.max(LOAD * f64::from(4 * environment.shapes.crowd + 48)))
}

/// Draws the environment into `shapes` from the slot `first`, and returns the bytes that this buffer needs.
pub(super) fn draw_world(pass: &mut Pass, first: u32) -> u64 {
    let kernel =
        draw_kernel(&pass.shape, "views/draw_world").arg("first", first).arg("count", WORLD_SHAPES);
    pass.dispatch(kernel.group(1), 1);
    DrawnShape::layout().bytes(first + WORLD_SHAPES)
}

pub(super) fn drawing(slots: &[DrawnShape]) -> Drawing {
    let used = slots.iter().take_while(|slot| slot.corner_count > 0);
    used.filter_map(|&DrawnShape { corners, corner_count, radius, role, .. }| {
        let role = *Role::ALL.get(role as usize)?;
        Some(scene::Shape { corners, corner_count: corner_count as u8, radius, role })
    })
    .collect()
}

/// The layout of the buffers `frames` and `shapes`, which a view reads first and in that order.
pub(super) struct Recording {
    pub(super) shape: Rc<Shape>,
    frame: Layout,
    pub(super) lanes: u32,
    pub(super) steps: u32,
    /// How many of the first lanes are drawn in full, unless nothing is drawn.
    focused: Option<u32>,
    pub(super) has_values: bool,
    /// For a plain view: the steps before these, and then the drawings of these as [step][lane].
    pub(super) plot: Rc<RefCell<Plot>>,
    plotted: Vec<Drawing>,
}

impl Recording {
    pub(super) fn new(pass: &Pass, lanes: u32, steps: u32, focused: Option<u32>) -> Self {
        let (shape, has_values) =
            (pass.shape.clone(), pass.shape.plan.experiment.learner.kind.learns_values());
        let (plot, plotted) = Default::default();
        Self { frame: frame(&shape), shape, lanes, steps, focused, has_values, plot, plotted }
    }

    /// Draws the frames that `pass` records, on `buffers` of its own.
    pub(super) fn job(
        mut self,
        mut pass: Pass,
        mut buffers: Vec<(&'static str, Contents)>,
        answer: impl FnOnce(&Self, &[Vec<u32>]) -> Viewed + 'static,
    ) -> Job {
        let (count, mut reads) = (self.lanes * self.steps, vec!["frames"]);
        buffers.push(("frames", Contents::Zeros(self.frame.bytes(count))));
        if let Some(focused) = self.focused {
            let kernel = draw_kernel(&self.shape, "views/draw_agents").arg("count", count);
            pass.dispatch(kernel.arg("lanes", self.lanes).arg("focused", focused), count);
            let bytes = DrawnShape::layout().bytes(self.slots().max(1));
            buffers.push(("shapes", Contents::Zeros(bytes)));
            reads.push("shapes");
        }
        let answer = move |reads: &[Vec<u32>]| {
            self.plotted = self.plot(reads);
            answer(&self, reads)
        };
        Job { pass, buffers, reads, answer: Box::new(answer) }
    }

    /// In a plain view, each of an agent's shapes carries one of its observations.
    fn plot(&self, reads: &[Vec<u32>]) -> Vec<Drawing> {
        let (environment, mut plot) = (&self.shape.plan.environment, self.plot.borrow_mut());
        let Some(focused) = self.focused.filter(|_| environment.has_plain_view()) else {
            return Vec::new();
        };
        let mut drawings = Vec::new();
        for step in 0..self.steps {
            let values = |lane| {
                Vec::from_iter(
                    self.shapes(reads, step, lane).iter().map(|shape| shape.corners[0][0]),
                )
            };
            let agents = Vec::from_iter((0..self.lanes).map(values));
            for (lane, values) in (0..focused).zip(&agents).filter(|(_, values)| !values.is_empty())
            {
                plot.push(lane as usize, values.clone(), self.t(reads, step, lane) == 1);
            }
            let scales = plot.scales(environment);
            let draw =
                |(lane, values): (usize, &Vec<f32>)| plot.draw(environment, &scales, lane, values);
            drawings.extend(agents.iter().enumerate().map(draw));
        }
        drawings
    }

    /// The slots of all the agents' shapes.
    pub(super) fn slots(&self) -> u32 {
        self.slot(self.steps, 0) as u32
    }

    /// The first shape of a lane's drawing.
    fn slot(&self, step: u32, lane: u32) -> usize {
        let Shapes { crowd, focus } = self.shape.plan.environment.shapes;
        let before =
            |lane: u32| lane * crowd + lane.min(self.focused.unwrap_or(0)) * (focus - crowd);
        (step * before(self.lanes) + before(lane)) as usize
    }

    pub(super) fn drawing(&self, reads: &[Vec<u32>], step: u32, lane: u32) -> Drawing {
        let plotted = self.plotted.get((step * self.lanes + lane) as usize);
        plotted.cloned().unwrap_or_else(|| self.shapes(reads, step, lane))
    }

    fn shapes(&self, reads: &[Vec<u32>], step: u32, lane: u32) -> Drawing {
        let slots = self.slot(step, lane)..self.slot(step, lane + 1);
        self.focused.map_or(Vec::new(), |_| drawing(&bytemuck::cast_slice(&reads[1])[slots]))
    }

    fn record<'a>(&self, reads: &'a [Vec<u32>], step: u32, lane: u32) -> &'a [u32] {
        &reads[0][(step * self.lanes + lane) as usize * self.frame.words()..]
    }

    /// The steps that the lane's episode had had after this one.
    pub(super) fn t(&self, reads: &[Vec<u32>], step: u32, lane: u32) -> u32 {
        self.frame.whole(self.record(reads, step, lane), "t")
    }

    pub(super) fn state(&self, reads: &[Vec<u32>], step: u32, lane: u32) -> Vec<f32> {
        self.frame.floats(self.record(reads, step, lane), "state").into()
    }

    /// The steps that a lane played.
    pub(super) fn played(&self, reads: &[Vec<u32>], lane: u32) -> Vec<Step> {
        let was_played =
            |step: &u32| self.frame.whole(self.record(reads, *step, lane), "played") != 0;
        (0..self.steps).take_while(was_played).map(|step| self.step(reads, step, lane)).collect()
    }

    pub(super) fn step(&self, reads: &[Vec<u32>], step: u32, lane: u32) -> Step {
        let (plan, record) = (&self.shape.plan, self.record(reads, step, lane));
        let floats = |name, count: usize| self.frame.floats(record, name)[..count].to_vec();
        let [value, reward, score] =
            ["value", "reward", "score"].map(|name| self.frame.floats(record, name)[0]);
        let mut terms = floats("terms", self.shape.terms() + plan.experiment.constraint.len());
        let allowed =
            |name| plan.environment.action_mask.then(|| Allowed(self.frame.whole(record, name)));
        Step {
            fault: lane::bad_step(plan, &self.frame, record),
            observation: floats("observation", plan.observations()),
            policy: floats("policy", plan.environment.policy_outputs()),
            value: if self.has_values { value } else { f32::NAN },
            term_values: match plan.valued_terms() {
                count @ 1.. if self.has_values => floats("term_values", count),
                _ => Vec::new(),
            },
            visits: plan.experiment.counts_visits().then(|| self.frame.whole(record, "visits")),
            action: floats("action", plan.environment.action_width()),
            next_state: self.state(reads, step, lane),
            next_observation: floats("next_observation", plan.observations()),
            allowed: allowed("allowed"),
            next_allowed: allowed("next_allowed"),
            costs: terms.split_off(self.shape.terms()),
            terms,
            reward,
            score,
            terminated: self.frame.whole(record, "terminated") != 0,
            truncated: self.frame.whole(record, "truncated") != 0,
            drawing: self.drawing(reads, step, lane),
        }
    }
}

/// The bytes of this many lanes.
pub(super) fn lane_bytes(pass: &Pass, count: u32) -> u64 {
    lane::layout(&pass.shape.plan).bytes(count)
}
