//! Estimates a policy's value from a log, a part in each view.

pub(crate) mod fitting;

use std::cell::RefCell;
use std::rc::Rc;

use rollick_core::Error;
use rollick_core::dataset::{Dataset, Estimate, Judged, Transitions};
use rollick_core::message::{Estimating, Fit, Viewed};

use self::fitting::Fitting;
use super::{Answer, Viewer, logged};
use crate::experience::log::{self, Log};
use crate::experience::{Batch, Pass};
use crate::runtime::{Buffers, Gpu, Pipelines, Refusal, Task, run_now};

/// A fit that is under way.
pub(super) struct Estimation {
    fitting: Rc<Fitting>,
    buffers: Buffers,
    pipelines: Pipelines,
    updates: u32,
    outline: Estimate,
    /// The values of the starts, when half of the updates were done.
    halfway: Rc<RefCell<Vec<f32>>>,
}

impl Viewer {
    pub(super) async fn estimate(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        run: u32,
        restart: Option<Fit>,
    ) -> Result<(Task, Answer), Refusal> {
        if let Some(fit) = restart {
            self.estimate = None;
            let (transitions, outline) = Self::judge(gpu, batch, run, fit.log).await?;
            let fitting = Rc::new(Fitting::new(&transitions, outline.gamma, fit.steps, gpu.tuning));
            let buffers = fitting.buffers(gpu, &transitions)?;
            let (pipelines, halfway) = Default::default();
            self.estimate =
                Some(Estimation { fitting, buffers, pipelines, updates: 0, outline, halfway });
        }
        let mut estimation = self.estimate.take().ok_or_else(|| {
            Error::new("this estimate cannot go on, since the experiment has changed")
                .with_help("start it again")
        })?;
        let next = estimation.next(gpu).await?;
        self.estimate = Some(estimation).filter(|one| one.updates < one.fitting.updates);
        Ok(next)
    }

    /// Finds what the policy and the reward make of the log with this hash, or else of the experiment's own.
    async fn judge(
        gpu: &Gpu,
        batch: &Batch,
        run: u32,
        sha256: Option<String>,
    ) -> Result<(Transitions, Estimate), Refusal> {
        let (mut batch, plan) = (batch.clone(), &batch.shape.plan);
        let own =
            batch.shape.log.as_ref().map(|log| log.dataset.clone()).filter(|own| own.steps() > 0);
        let dataset = sha256.map_or(own.clone(), |sha256| Dataset::held(&sha256));
        let dataset = dataset.ok_or_else(|| Error::new("an estimate needs a log"))?;
        let is_loaded = own.is_some_and(|own| own.sha256 == dataset.sha256);
        let judged =
            Judged::of(plan, &dataset, is_loaded || plan.experiment.data.sha256 == dataset.sha256)?;
        if !is_loaded {
            let log = Log::new(dataset.clone(), dataset.bind(plan)?, plan);
            batch.shape = batch.shape.reading(log.clone()).into();
            batch.shape.check_fits(gpu.buffer_limit)?;
            batch.buffers = batch.buffers.with([(log::BUFFER, log.upload(gpu, plan))]);
        }
        let pass = Pass { runs: run..run + 1, ..batch.shape.pass(0) };
        let job = logged::examine(pass, &judged.rows.clone(), move |examined| {
            let (plan, Log { dataset, binding, .. }) = (&examined.shape.plan, examined.log);
            let outcome = examined.log.outcomes(plan, examined.labels);
            let transitions =
                judged.transitions((plan, dataset, binding), examined.actions(), &outcome);
            let outline = judged.outline((plan, binding), &transitions, &outcome);
            Ok((transitions, outline))
        });
        // Another log has other columns, so its kernels are not kept.
        let (task, answer) =
            Self::default().task(gpu, (&batch, Buffers::default()), job, None).await?;
        Ok(answer(&run_now(gpu, task).await?)?)
    }
}

impl Estimation {
    async fn next(&mut self, gpu: &Gpu) -> Result<(Task, Answer), Refusal> {
        let (fitting, outline, halfway) =
            (self.fitting.clone(), self.outline.clone(), self.halfway.clone());
        let (pass, generate) = (fitting.pass(self.updates), |name: &str| fitting.generated(name));
        let task = self.pipelines.task(gpu, pass, &self.buffers, &generate).await?;
        self.updates += 1;
        let (done, total) = (self.updates, fitting.updates);
        let answer = move |reads: &[Vec<u32>]| {
            let values = fitting.start_values(&reads[0]);
            if done == total.div_ceil(2) && done < total {
                halfway.replace(values.clone());
            }
            Viewed::Estimate(match done == total {
                true => Estimating::Done(outline.concluded(&values, &halfway.borrow())),
                false => Estimating::Fitting { done, total },
            })
        };
        Ok((task.reading(&self.buffers["values"]), Box::new(answer)))
    }
}
