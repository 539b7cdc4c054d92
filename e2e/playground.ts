import { readFile } from "node:fs/promises";
import { expect, type Locator, type Page, type Worker } from "@playwright/test";

const STUDY = ["Runs", "Sweep", "Compare", "Robustness", "Search"];

/** The page, in the words that a user sees on it. */
export class Playground {
  constructor(readonly page: Page) {}

  /** Starts over with what the gallery offers under this title. */
  async choose(title: string): Promise<void> {
    await this.page.getByRole("button", { name: /^Gallery/ }).click();
    await this.card("Gallery").getByText(title, { exact: true }).click();
  }

  link(name: string): Locator {
    return this.page.getByRole("link", { name, exact: true });
  }

  /** Follows the links to a place, and returns what the page then shows. */
  async go(place: string): Promise<Locator> {
    if (STUDY.includes(place)) await this.link("Study").click();
    await this.link(place).click();
    return this.page.getByRole("main");
  }

  /** Goes to the table of kept runs, and returns its rows. */
  async runs(): Promise<Locator> {
    await this.go("Runs");
    return this.rows;
  }

  get rows(): Locator {
    return this.page.locator("table.runs tbody tr");
  }

  /** Presses an item of the menu. */
  async pick(name: string): Promise<void> {
    await this.button("More").click();
    await this.button(name).click();
  }

  async fullSpeed(): Promise<void> {
    await this.button("More").click();
    await this.field("Full speed").check();
    await this.page.keyboard.press("Escape");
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

  /** Presses a button that downloads a file, and returns the file. */
  async download(button: Locator): Promise<{ name: string; buffer: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
  }

  /** Opens the dialog of this name. */
  async dialog(name: string): Promise<Locator> {
    await (name === "Share" ? this.button(name).click() : this.pick(name));
    const dialog = this.page.getByRole("dialog", { name });
    await dialog.waitFor();
    return dialog;
  }

  /** The hash of the weights, once the present step is kept. */
  async keptWeights(): Promise<string | null> {
    const newest = (await this.runs()).first();
    // Updates that were in flight at a pause still raise the count.
    await expect(async () => {
      const steps = (await this.steps()).toLocaleString("en");
      await expect(newest).toContainText(`${steps} steps`, { timeout: 1000 });
    }).toPass({ intervals: [50] });
    const hash = await newest.getByRole("code").getAttribute("title");
    await this.go("Play");
    return hash;
  }

  notice(text: string): Locator {
    return this.page.locator(".notice").filter({ hasText: text });
  }

  /** Makes single updates, and waits for each. */
  async update(count = 1): Promise<void> {
    for (let update = 0; update < count; update++) {
      const before = await this.steps();
      await this.button("One update").click();
      await expect.poll(() => this.steps(), { intervals: [50] }).toBeGreaterThan(before);
    }
  }

  /** Drags across an element, between two shares of its width. */
  async drag(element: Locator, from: number, to: number): Promise<void> {
    const box = await element.boundingBox();
    if (!box) throw new Error("the element is not laid out");
    await this.page.mouse.move(box.x + from * box.width, box.y + box.height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + to * box.width, box.y + box.height / 2, { steps: 8 });
    await this.page.mouse.up();
  }

  /** The engine's. */
  worker(): Worker {
    const worker = this.page.workers().find((worker) => worker.url().includes("/worker.js"));
    if (!worker) throw new Error("the engine's worker is not running");
    return worker;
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

/** A canvas's pixels, to compare with those of another moment. */
export function picture(canvas: Locator): Promise<string> {
  return canvas.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
}

/** How many of a canvas's pixels have this opacity, from 0 to 255. */
export function countPixels(canvas: Locator, opacity: number): Promise<number> {
  return canvas.evaluate((canvas: HTMLCanvasElement, opacity) => {
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
    return pixels?.filter((value, at) => at % 4 === 3 && value === opacity).length ?? 0;
  }, opacity);
}

/** Drops files on the page. Each file's text stands under its name. */
export async function drop(page: Page, files: Record<string, string>): Promise<void> {
  const dataTransfer = await page.evaluateHandle((files) => {
    const data = new DataTransfer();
    for (const [name, text] of Object.entries(files)) data.items.add(new File([text], name));
    return data;
  }, files);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}
