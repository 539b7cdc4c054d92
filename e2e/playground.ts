import type { Locator, Page } from "@playwright/test";

/** The page, in the words that a user sees on it. */
export class Playground {
  constructor(readonly page: Page) {}

  get environment(): Locator {
    return this.page.getByRole("combobox", { name: "Environment" });
  }

  get swarm(): Locator {
    return this.card("Live swarm").getByRole("img");
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  card(title: string): Locator {
    return this.page.getByRole("region", { name: title, exact: true });
  }

  async steps(): Promise<number> {
    return Number(await this.page.locator("[data-steps]").getAttribute("data-steps"));
  }

  /** The figure in the score chart's legend, or NaN while there is none. */
  async score(line: "Evaluation" | "Training"): Promise<number> {
    const entry = this.card("Score").getByRole("listitem").filter({ hasText: line });
    return Number(await entry.getByRole("strong").textContent());
  }

  /** Resolves once the page has been painted this many more times. */
  async animationFrames(count: number): Promise<void> {
    await this.page.evaluate(async (count) => {
      for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
    }, count);
  }
}
