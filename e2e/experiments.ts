// Small networks compile and train quickly on a software adapter.

export const STEPS_PER_UPDATE = 2048;

/** `more` is further top-level TOML. */
export function small(environment: string, more = ""): string {
  return `env = { id = "${environment}", count = 128 }
    learner = { hidden = [8], horizon = 16, epochs = 1, minibatches = 4 }
    evaluation = { every = 1, episodes = 100 }
    ${more}`;
}
