// Takes the page through random sequences of what a user does, beside a model of what it must then hold.

import { readFileSync } from "node:fs";
import { fragment, RELEASED_RUN, tiny, TINY_UPDATE } from "./experiments";
import { expect, test } from "./fixtures";
import type { Playground } from "./playground";
import { fillStorage, refuseReload } from "./storage";

/** To try other sequences, give numbers with commas between. */
const SEEDS = (process.env.ROLLICK_SEQUENCES ?? "1").split(",").map(Number);
const ROUNDS = 2;

interface Run {
  /** The test gives it one in Runs, to tell it from the rest. */
  name?: string;
  steps: number;
  weight: number;
}

/** A linear congruential generator of whole numbers below a limit. */
function generator(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

class User {
  /** Those that must be in Runs. The first was open last. */
  private kept: Run[] = [];
  private open: Run = { steps: 0, weight: 1 };
  private isTraining = false;
  private isFull = false;
  /** Gives each name and each weight a number of its own. */
  private count = 1;

  constructor(
    private readonly playground: Playground,
    private readonly site: string,
    private readonly random: (limit: number) => number,
  ) {}

  readonly actions = {
    edit: async () => {
      this.open.weight = ++this.count;
      await this.playground.enter("Exact weight of alive", String(this.open.weight));
      await this.changed();
    },
    train: async () => {
      await this.actions.pause();
      await this.playground.button("Train").click();
      this.isTraining = true;
      await this.changed();
    },
    pause: async () => {
      if (this.isTraining) await this.playground.button("Pause").click();
      this.isTraining = false;
    },
    restart: async () => {
      // From one update to one update, nothing on the page would tell that it had restarted.
      if (this.isTraining && this.open.steps === TINY_UPDATE) await this.actions.edit();
      await this.playground.button("Restart").click();
      this.open = { steps: 0, weight: this.open.weight };
      await this.changed();
    },
    openLink: async () => {
      const weight = ++this.count;
      const toml = tiny(`reward.alive = { expr = "1", weight = ${String(weight)} }`);
      await this.playground.page.goto(`${this.site}#${fragment(toml)}`);
      [this.open, this.isTraining] = [{ steps: 0, weight }, false];
      await this.changed();
    },
    openKept: async () => {
      const run = this.kept.filter((run) => run.name)[this.random(this.kept.length)];
      if (!run) return;
      await this.playground.button("Hide").click();
      await (await this.row(run)).getByRole("button", { name: "Open" }).click();
      await expect(this.playground.field("Age of the policy")).toBeVisible();
      await this.playground.button("Hide").click();
      [this.open, this.isTraining] = [run, false];
      await this.changed();
    },
    openDamaged: async () => {
      await this.actions.pause();
      const buffer = readFileSync(RELEASED_RUN).subarray(0, 999);
      const picker = (await this.playground.go("Runs")).locator("[type=file]");
      await picker.setInputFiles({ name: "a.rollick", mimeType: "", buffer });
      await expect(this.playground.notice("cut short")).toBeVisible();
    },
    resume: async () => {
      const run = this.offered();
      if (!run) return;
      await this.playground.button("Resume").click();
      [this.open, this.isTraining] = [run, true];
      await this.changed();
    },
    delete: async () => {
      await this.rest();
      const run = this.kept[this.random(this.kept.length)];
      if (!run) return;
      await (await this.row(run)).getByRole("button", { name: "Delete" }).click();
      await this.playground.button("Yes, delete").click();
      await expect(this.study().getByRole("status")).toContainText(`“${run.name ?? ""}”`);
      if (this.random(3) === 0) {
        await this.study().getByRole("button", { name: "Undo" }).click();
      } else {
        this.kept = this.kept.filter((other) => other !== run);
        delete run.name;
      }
      await this.playground.go("Play");
    },
    reload: async () => {
      await this.rest();
      const { page } = this.playground;
      if (await this.playground.notice("not being saved").isVisible()) return refuseReload(page);
      await page.reload();
      await this.playground.button("Hide").click();
      [this.open, this.isFull] = [{ steps: 0, weight: this.open.weight }, false];
    },
    fillOrFreeStorage: async () => {
      await this.rest();
      await fillStorage(this.playground.page, (this.isFull = !this.isFull));
    },
  };

  /** The open run has changed, or is another. One that trains makes one update at that, and then waits. */
  private async changed(): Promise<void> {
    if (this.isTraining) this.open.steps += TINY_UPDATE;
    if (this.open.steps > 0) this.kept = [...new Set([this.open, ...this.kept])];
    await expect.poll(() => this.playground.steps(), { intervals: [50] }).toBe(this.open.steps);
  }

  private offered(): Run | undefined {
    return this.open.steps === 0 ? this.kept[0] : undefined;
  }

  private study() {
    return this.playground.card("Study");
  }

  /** Each row's name, and its steps. */
  private listed(): Promise<{ name: string; steps: number }[]> {
    return this.playground.rows.evaluateAll((rows) =>
      rows.map((row) => ({
        name: row.querySelector<HTMLInputElement>(".name")?.value ?? "",
        steps: parseInt(row.children[3]?.textContent.replace(",", "") ?? ""),
      })),
    );
  }

  private async row(run: Run) {
    const rows = await this.playground.runs();
    const place = async () => (await this.listed()).findIndex(({ name }) => name === run.name);
    await expect.poll(place, { intervals: [50] }).not.toBe(-1);
    return rows.nth(await place());
  }

  async rest(): Promise<void> {
    await this.actions.pause();
    await this.check();
  }

  async check(): Promise<void> {
    const { playground } = this;
    await expect(playground.field("Exact weight of alive")).toHaveValue(String(this.open.weight));
    // The last seconds of training are kept when it rests, or when something else takes its place.
    if (this.isTraining) return;

    const rows = await playground.runs();
    const lines = (runs: { name?: string; steps: number }[]) =>
      runs.map(({ name, steps }) => `${name ?? "CartPole"}: ${String(steps)}`).sort();
    await expect
      .poll(async () => lines(await this.listed()), { intervals: [50] })
      .toEqual(lines(this.kept));
    for (const run of this.kept.filter((run) => !run.name)) {
      const isIt = ({ name, steps }: Run | { name: string; steps: number }) =>
        name === "CartPole" && steps === run.steps;
      const field = rows.nth((await this.listed()).findIndex(isIt)).getByRole("textbox");
      await field.fill((run.name = `run ${String(++this.count)}`));
      await field.press("Enter");
    }
    await playground.go("Play");

    const [offer, run] = [playground.notice("here before"), this.offered()];
    if (run) await expect(offer).toContainText(`“${run.name ?? ""}” was saved`);
    else await expect(offer).toBeHidden();
  }
}

test.use({ experiment: tiny() });

for (const seed of SEEDS) {
  test(`sequence ${String(seed)} loses nothing, and Resume offers the last run`, async ({
    playground,
    site,
  }) => {
    const random = generator(seed);
    const user = new User(playground, site, random);
    await playground.button("Hide").click();
    const names = Object.keys(user.actions) as (keyof User["actions"])[];
    for (let round = 0; round < ROUNDS; round++) {
      // Each round has every action, and enough training for the others to have something to lose.
      const left = [...names, "train" as const, "train" as const];
      while (left.length > 0) {
        for (const name of left.splice(random(left.length), 1)) {
          await test.step(name, async () => {
            await user.actions[name]();
            await user.check();
          });
        }
      }
    }
    await user.rest();
  });
}
