import { expect, type Locator, type Page } from "@playwright/test";

/** The page, in the words that a user sees on it. */
export class Playground {
  constructor(readonly page: Page) {}

  get picker(): Locator {
    return this.page.getByRole("combobox", { name: "Experiment" });
  }

  get swarm(): Locator {
    return this.page.getByRole("img", { name: "Agents that play the current policy" });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  card(title: string): Locator {
    return this.page.getByRole("region", { name: title, exact: true });
  }

  field(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Types over a field's text, and presses Enter. */
  async enter(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
    await this.field(label).press("Enter");
  }

  /** Picks an experiment before the engine starts, which saves compiling the default one. */
  async open(site: string, experiment: string): Promise<void> {
    const started = this.page.waitForRequest(/worker\.js/);
    let release: (() => Promise<void>) | undefined;
    await this.page.route(/\/worker\.js/, (route) => (release = () => route.continue()));
    await this.page.goto(site);
    await started;
    await this.picker.selectOption({ label: experiment });
    await expect.poll(() => release).toBeDefined();
    await release?.();
  }

  /** Waits until the untrained policy has been evaluated. */
  async loaded(): Promise<void> {
    await expect(this.button("Replay")).toBeEnabled();
  }

  async steps(): Promise<number> {
    return Number(await this.page.locator("[data-steps]").getAttribute("data-steps"));
  }

  /** The figure in a chart's legend, or NaN while there is none. */
  async figure(card: string, line: string): Promise<number> {
    const entry = this.card(card).getByRole("listitem").filter({ hasText: line });
    return Number(await entry.getByRole("strong").textContent());
  }

  async score(line: "Evaluation" | "Training"): Promise<number> {
    return this.figure("Score", line);
  }

  /** Resolves once the page has been painted this many more times. */
  async animationFrames(count: number): Promise<void> {
    await this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }
}
