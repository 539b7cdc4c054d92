import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";

interface Violation {
  isSerious: boolean;
  /** The rule, and the element that breaks it. */
  text: string;
}

/** What axe finds within the elements that a selector matches, or else on the whole page. */
export async function violations(page: Page, within?: string): Promise<Violation[]> {
  // Describing every element that passes, in a page of its own, takes axe longer than its checks do.
  const axe = new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).setLegacyMode();
  const found = await (within ? axe.include(within) : axe).analyze();
  return found.violations.flatMap(({ id, impact, nodes }) => {
    const isSerious = impact !== "minor" && impact !== "moderate";
    return nodes.map(({ html }) => ({ isSerious, text: `${id}: ${html}` }));
  });
}

export async function seriousViolations(page: Page, within?: string): Promise<Violation[]> {
  return (await violations(page, within)).filter(({ isSerious }) => isSerious);
}
