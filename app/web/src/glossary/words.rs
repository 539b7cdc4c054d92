//! The terms of art that the page uses.

/// Each with its spellings, of which the first is its name, and one sentence.
pub(super) const WORDS: &[(&[&str], &str)] = &[
    (
        &["ablation"],
        "Training with each term of the reward left out in turn, to see which ones matter.",
    ),
    (&["action"], "What an agent does in one step, such as a push or a turn of the wheel."),
    (
        &["Adam", "optimiser"],
        "The rule that turns gradients into changes of a network, with a step size for each of its numbers.",
    ),
    (&["adapter"], "The GPU that does the work, or a much slower program that stands in for one."),
    (&["advantage"], "How much better an action turned out than was expected."),
    (&["agent"], "One learner's body in the world, which sees, acts and is paid."),
    (&["alert"], "A warning that agents are paid more and more for doing worse."),
    (&["anneal"], "To lower the learning rate steadily, so that training settles."),
    (
        &["bootstrap interval"],
        "The range in which a figure would likely fall with other seeds, found by drawing again and again from the runs that you have.",
    ),
    (
        &["behaviour cloning", "cloning", "clone"],
        "Training a policy to take the actions of demonstrations, with no reward.",
    ),
    (&["branch"], "To go back to an earlier policy and train on from there."),
    (&["checkpoint"], "A copy of training at one moment, which can be replayed or gone back to."),
    (
        &["clip fraction"],
        "The share of samples whose action's chance moved so far that the learner stopped pushing it.",
    ),
    (
        &["constraint"],
        "A limit on what an episode may cost on average, which the learner tries to keep while it seeks reward.",
    ),
    (
        &["curriculum"],
        "Training that starts on an easy version of a task, and makes it harder as the agents succeed.",
    ),
    (&["demonstration"], "An episode that is kept to show a policy what to do."),
    (&["deviation"], "How widely numbers are spread around their mean."),
    (
        &["difficulty"],
        "How far a curriculum has come, from 0 at the easy start to 1 at the real task.",
    ),
    (
        &["discount", "discounted", "gamma"],
        "How much a reward counts for each step that it lies ahead: at 0.99, one that is 70 steps away counts half.",
    ),
    (
        &["domain randomisation"],
        "Drawing a world's parameters afresh for each episode, so that one policy copes with them all.",
    ),
    (
        &["edit"],
        "A change of settings in the middle of training, recorded so that the run can be repeated.",
    ),
    (
        &["ensemble"],
        "Several networks that learn the same thing; where they disagree, they have more to learn.",
    ),
    (&["entropy"], "How random the policy's actions are; it falls as the policy grows sure."),
    (&["environment"], "The simulated world that agents act in, with its rules."),
    (&["episode"], "One attempt, from a fresh start until it ends or time runs out."),
    (&["epoch"], "One pass of learning over the steps that were just played."),
    (&["evaluation"], "A test of the policy on fresh episodes, with no exploration noise."),
    (
        &["evolution strategies"],
        "A learner that tries many noisy copies of a network, and moves towards those that are paid most.",
    ),
    (
        &["experiment"],
        "Everything that decides a run: the world, the reward, the learner and the seed.",
    ),
    (
        &["explained variance"],
        "How much of the differences between returns the value network foresees: 1 is all, and 0 is none.",
    ),
    (
        &["exploration noise", "exploration", "exploring"],
        "Chance that is added to actions in training, so that agents find what they would not have tried.",
    ),
    (
        &["GAE"],
        "A way to estimate advantages that blends real rewards with the value network's guesses.",
    ),
    (
        &["generation"],
        "One round of a search, in which each member of the population is trained and scored.",
    ),
    (&["GFLOP/s"], "Billions of arithmetic operations a second."),
    (&["gradient"], "The direction in which a network's numbers should move to lower the loss."),
    (
        &["GRPO"],
        "Group relative policy optimisation: a learner that plays one start several times, and favours the better episodes.",
    ),
    (
        &["held-out accuracy", "held-out"],
        "Every fifth answer is held out and never learned from; the accuracy is the share of those that the learned reward gets right.",
    ),
    (
        &["hidden layer", "hidden unit"],
        "A row of simple units between a network's inputs and its outputs.",
    ),
    (&["horizon"], "The steps that each lane plays between two updates."),
    (
        &["IQM"],
        "The interquartile mean: the mean of the middle half of the runs, so that one lucky or unlucky seed cannot sway it.",
    ),
    (&["KL divergence"], "How far one update has moved the policy's chances of its actions."),
    (&["lane"], "One of the many copies of the world that are simulated side by side."),
    (
        &["learned reward"],
        "A reward that networks work out from answers about which of two clips is better.",
    ),
    (&["learner"], "The method that improves the policy from what agents have been paid."),
    (
        &["learning rate"],
        "The size of each change to the networks: too small is slow, and too large is unstable.",
    ),
    (&["loss"], "The number that learning tries to lower."),
    (&["median"], "The middle score, with half of the runs on either side."),
    (
        &["minibatch"],
        "The share of the steps just played that one change of the networks learns from.",
    ),
    (
        &["multiplier"],
        "The price of a constraint's cost, like a penalty's weight; it rises while the cost is over its limit.",
    ),
    (&["network"], "A function with many adjustable numbers, which training tunes."),
    (
        &["normalisation", "normalised", "normalize"],
        "Shifting and scaling numbers so that they lie around 0, with a deviation of 1.",
    ),
    (&["observation"], "The numbers that an agent sees of the world in one step."),
    (&["ONNX"], "A file format for networks, which most languages can run."),
    (&["optimal"], "As good as can be: no other way of acting can expect more discounted reward."),
    (
        &["over-optimising"],
        "Raising a learned reward where it is wrong, so that it climbs while what you want does not.",
    ),
    (
        &["parameter"],
        "A number of the world that you can set, such as gravity or the length of a pole.",
    ),
    (
        &["pass@k"],
        "The share of groups of k episodes in which at least one reaches the pass score; pass@1 is the share of episodes.",
    ),
    (
        &["planner"],
        "A method that learns nothing: before each step it tries many sequences of actions in the simulator, and follows the best.",
    ),
    (&["policy", "policies"], "The network that chooses an agent's action from what it sees."),
    (&["population"], "The sets of settings that a search tries side by side."),
    (
        &["potential"],
        "A term that pays for changes in a value and takes them back when undone, so it guides and cannot be farmed.",
    ),
    (
        &["PPO"],
        "Proximal policy optimisation: a learner that makes well-paid actions likelier, a little at a time.",
    ),
    (
        &["PQN"],
        "Parallelised Q-network: a learner that estimates what each action is worth, and takes the best.",
    ),
    (
        &["probability of improvement"],
        "The chance that a run of one variant scores higher than a run of another: 50% is no difference.",
    ),
    (&["Q value"], "An estimate of the reward that is still to come after taking an action."),
    (&["replay buffer"], "A store of past steps, which a learner draws from again and again."),
    (&["return"], "All the reward of one episode, added up."),
    (&["reward"], "The number that an agent is paid at each step, and all that it tries to raise."),
    (&["reward hacking", "exploit"], "Earning much reward in a way that its author never meant."),
    (
        &["robustness"],
        "How well a policy keeps its score when the world's parameters are not those that it was trained with.",
    ),
    (&["rollout"], "The steps that are played between two updates."),
    (
        &["run file"],
        "A file with an experiment and all that it has learned, from which training can go on.",
    ),
    (
        &["SAC"],
        "Soft actor-critic: a learner that reuses past steps, and is paid a bonus for keeping its actions random.",
    ),
    (
        &["score"],
        "What you really want from an episode; it is measured, and agents are never told.",
    ),
    (&["scripted teacher"], "An expression that answers pairs of clips in a person's place."),
    (&["seed"], "The number that fixes every random draw of a run, so that it can be repeated."),
    (&["shader"], "A small program that runs on the GPU."),
    (&["shaping"], "Extra reward for getting nearer to a goal, so that agents find it sooner."),
    (&["signal"], "A number about the world that a reward can read."),
    (&["sparse"], "Paid so seldom that an agent may never find out what pays."),
    (&["state"], "The numbers that say how the world stands at one moment."),
    (&["step"], "One tick of a world, in which an agent sees, acts and is paid."),
    (&["sweep"], "Many runs of one experiment, with some of its settings varied."),
    (
        &["temperature"],
        "How much SAC cares for random actions beside reward; it tunes this by itself.",
    ),
    (&["TensorBoard"], "A program that researchers use to chart training."),
    (&["term"], "One named part of the reward, with an expression and a weight."),
    (&["terminate"], "To end an episode for good, so that nothing more can be earned or lost."),
    (&["TOML"], "The plain-text format that experiments are written in."),
    (
        &["truncate"],
        "To cut an episode short while the learner still counts what would have followed.",
    ),
    (
        &["update"],
        "One round of training, in which every lane plays some steps and the networks learn from them.",
    ),
    (&["value error"], "How far the value network's guesses were from the reward that came."),
    (
        &["value network", "value estimate"],
        "A second network, which guesses the reward that is still to come.",
    ),
    (&["variant"], "One choice of values in a sweep, which is trained once for each seed."),
    (
        &["weight"],
        "The number that a term of the reward is multiplied by; a network's own adjustable numbers share the name.",
    ),
];
