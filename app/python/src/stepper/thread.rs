//! One thread owns every stepper and its adapter, since those cannot move and Python's objects can.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, mpsc};

use pyo3::PyResult;
use rollick_core::Plan;
use rollick_engine::host::{Choice, Device, Refusal, Stepper};

use crate::errors::{AdapterError, refused};
use crate::process;

/// Compilers recurse on nesting, and this is what a program's main thread has on Linux.
const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
struct Owned {
    devices: Vec<(Choice, Device)>,
    steppers: HashMap<u64, Stepper>,
}

type Job = Box<dyn FnOnce(&mut Owned) + Send>;

static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
    let (sender, jobs) = mpsc::channel::<Job>();
    let serve = move || {
        let mut owned = Owned::default();
        jobs.into_iter().for_each(|job| job(&mut owned));
    };
    // Without the thread, each job fails to be sent.
    drop(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve));
    sender
});

fn on_thread<T: Send + 'static>(
    job: impl FnOnce(&mut Owned) -> Result<T, Refusal> + Send + 'static,
) -> PyResult<T> {
    process::claim_drivers()?;
    let (sender, answer) = mpsc::sync_channel(1);
    drop(JOBS.send(Box::new(move |owned| drop(sender.send(job(owned))))));
    let ended = |_| AdapterError::new_err("the thread that steps Rollick's environments has ended");
    answer.recv().map_err(ended)?.map_err(refused)
}

/// Its stepper is freed when it is dropped.
pub(super) struct Handle(u64);

impl Handle {
    pub(super) fn open(
        choice: Choice,
        plan: Plan,
        episodes: u32,
        is_held_out: bool,
    ) -> PyResult<Self> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let id = OPENED.fetch_add(1, Ordering::Relaxed);
        on_thread(move |Owned { devices, steppers }| {
            let (_, device) = match devices.iter().position(|(known, _)| *known == choice) {
                Some(place) => &devices[place],
                None => devices.push_mut((choice, pollster::block_on(Device::open(choice))?)),
            };
            steppers
                .insert(id, pollster::block_on(Stepper::new(device, plan, episodes, is_held_out))?);
            Ok(Self(id))
        })
    }

    pub(super) fn call<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Stepper) -> Result<T, Refusal> + Send + 'static,
    ) -> PyResult<T> {
        let id = self.0;
        on_thread(move |owned| job(owned.steppers.get_mut(&id).expect("a handle has its stepper")))
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let id = self.0;
        if !process::is_forked() {
            drop(JOBS.send(Box::new(move |owned| drop(owned.steppers.remove(&id)))));
        }
    }
}
