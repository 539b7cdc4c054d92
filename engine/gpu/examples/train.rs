//! Trains four seeds of CartPole, which are also paid for staying near the middle.

use rollick_engine::Experiment;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let experiment = Experiment::named("cartpole")?
        .set("seeds", 4)?
        .set("reward.centred.expr", "-abs(x)")?
        .set("reward.centred.weight", 0.1)?;

    let trained = experiment.train()?;
    for run in &trained.runs {
        println!("seed {} scores {:.1}", run.seed, run.score.unwrap_or(f64::NAN));
    }
    // For the page, or for `rollick export`.
    std::fs::write("cartpole.rollick", trained.run_file())?;
    Ok(())
}
