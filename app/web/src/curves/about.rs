//! What each curve is called, and what the page says of it.

use rollick_core::metrics;

use super::measures::Measure::{self, Named, OfEpisodes, Passes};

/// A chart's title, and one sentence on what it shows and how it looks when training is healthy.
pub(super) type About = (&'static str, &'static str);

pub(super) const SCORE: About =
    ("Score", "What you really want from an episode; it should rise, and then level off.");
pub(super) const RATING: About =
    ("Rating", "How strong the policy is, where random play is 0; it should keep rising.");
pub(super) const EXPLOITABILITY: About = (
    "Exploitability",
    "What a best response wins from the policy; it should fall to 0, an equilibrium.",
);
pub(super) const STANDINGS: About = (
    "Who beats whom",
    "How each row did against each column; newer policies should beat older ones.",
);
pub(super) const DIFFICULTY: About =
    ("Difficulty", "How far the curriculum has come; it should climb in steps from 0 to 1.");
pub(super) const TERMS: About = (
    "Reward by term",
    "What each term pays in an episode; the one for your real goal should lead.",
);
pub(super) const LEARNED: About = (
    "Learned reward",
    "What the reward networks pay; if it rises and the score does not, that is over-optimising.",
);
pub(super) const ACCURACY: About = (
    "Held-out accuracy",
    "The share of unseen answers that are predicted; 0.5 is guessing, and over 0.8 is good.",
);
pub(super) const ESTIMATE: About = (
    "Estimate",
    "What the log says the policy is worth, by fitted Q evaluation; it is no score, since nothing plays.",
);
pub(super) const ACTION_GAP: About = (
    "Action gap",
    "How far the policy's controls are from the logged ones, where 1 is half a range; the wider, the less the log can say.",
);
pub(super) const AGREEMENT: About = (
    "Agreement",
    "The share of the logged choices that the policy would make too; the lower, the less the log can say.",
);
pub(super) const COST: &str =
    "This constraint's cost in an episode; it should settle at its limit, or under it.";

/// The measures that share one chart, under a menu.
pub(super) const DIAGNOSTICS: [(About, Measure); 23] = [
    (
        ("Return", "All that an episode is paid; it should rise together with the score."),
        OfEpisodes(|means| means.episodic_return),
    ),
    (
        (
            "Episode length",
            "The steps in an episode; it should rise if the aim is to last, and fall if it is to arrive.",
        ),
        OfEpisodes(|means| means.length),
    ),
    (
        (
            "Entropy",
            "How random the actions are; it should fall slowly, since a sudden drop ends exploration.",
        ),
        Named("entropy"),
    ),
    (
        (
            "KL divergence",
            "How far one update moves the policy; 0.003 to 0.03 is healthy, and spikes mean too large a step.",
        ),
        Named("approx_kl"),
    ),
    (
        (
            "Clip fraction",
            "The share of samples that the clip holds back; it is usually under 0.3.",
        ),
        Named("clipfrac"),
    ),
    (
        (
            "Value error",
            "The mean square of the value network's error; it may rise while the policy improves, and should then fall.",
        ),
        Named("value_loss"),
    ),
    (
        (
            "Explained variance",
            "How much of the returns the values predict; it should climb towards 1, and 0 is no better than a constant.",
        ),
        Named("explained_variance"),
    ),
    (
        (
            "Equal groups",
            "The share of groups whose returns are all equal, which teach nothing; it should stay well under 1 until the task is solved.",
        ),
        Named(metrics::EQUAL_GROUPS),
    ),
    (
        (
            "Passes",
            "The share of episodes that pass, and of groups with one that does (pass@k); the first should rise to meet the second.",
        ),
        Passes,
    ),
    (
        (
            "Reference KL",
            "How far the policy is from the one it started as; it should grow slowly, and level off.",
        ),
        Named(metrics::REFERENCE_KL),
    ),
    (
        (
            "Played share",
            "The share of an update's room for steps that episodes use; near 0, a lower time limit would be faster.",
        ),
        Named(metrics::PLAYED_SHARE),
    ),
    (
        (
            "Epsilon",
            "The share of actions that are random; it should fall steadily to its last value.",
        ),
        Named(metrics::EPSILON),
    ),
    (
        (
            "Q value",
            "The mean value that the critics expect, in the learner's units; it should level off, and never run away.",
        ),
        Named(metrics::Q_VALUE),
    ),
    (
        (
            "State value",
            "The mean value of the logged states, in the learner's units; it should level off, and proves nothing of the policy.",
        ),
        Named(metrics::STATE_VALUE),
    ),
    (ACTION_GAP, Named(metrics::ACTION_GAP)),
    (AGREEMENT, Named(metrics::AGREEMENT)),
    (
        (
            "Temperature",
            "The weight of entropy against reward; it usually falls, and then settles.",
        ),
        Named(metrics::TEMPERATURE),
    ),
    (
        (
            "Replay stored",
            "The steps in the replay buffer; it should grow until the buffer is full.",
        ),
        Named(metrics::REPLAY_STORED),
    ),
    (
        (
            "Cells visited",
            "The cells of the novelty terms that training has been in; it should grow until the goal is found.",
        ),
        Named(metrics::VISITED_CELLS),
    ),
    (
        (
            "Hindsight reward",
            "What a step is paid towards a goal that its episode reached; it rises as the ways get straighter.",
        ),
        Named(metrics::HINDSIGHT_REWARD),
    ),
    (
        (
            "Return cap",
            "The best return among the worst share of episodes; anything better counts as no more.",
        ),
        Named(metrics::RETURN_CAP),
    ),
    (
        (
            "Fitness spread",
            "How much the members' returns differ; near 0 there is nothing to learn from.",
        ),
        Named(metrics::FITNESS_SPREAD),
    ),
    (
        (
            "Preference loss",
            "The reward networks' error on the answers that they learn from; it should fall from 0.69, which is guessing.",
        ),
        Named(metrics::PREFERENCE_LOSS),
    ),
];
