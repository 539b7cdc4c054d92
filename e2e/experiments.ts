export { fragment } from "../app/manual/link";

/** Two seeds of CartPole at 768 steps. */
export const RELEASED_RUN = "engine/core/tests/released/format-1.rollick";

// Small networks compile and train quickly on a software adapter.

export const STEPS_PER_UPDATE = 2048;

/** `more` is further top-level TOML. */
export function small(environment: string, more = ""): string {
  return `env = { id = "${environment}", count = 128 }
    learner = { hidden = [8], horizon = 16, epochs = 1, minibatches = 4 }
    evaluation = { every = 1, episodes = 100 }
    ${more}`;
}

export const TINY_UPDATE = 128;

/** The least that trains. With so few `steps`, paced training makes one update and then waits. */
export function tiny(more = ""): string {
  return `steps = 1
    env = { id = "cartpole", count = 16, max_steps = 20 }
    learner = { hidden = [4], horizon = 8, epochs = 1, minibatches = 1, learning_rate = 0.1 }
    evaluation = { every = 1, episodes = 100 }
    ${more}`;
}
