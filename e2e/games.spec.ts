import type { Locator } from "@playwright/test";
import { seriousViolations } from "./axe";
import { expect, test } from "./fixtures";

// The policy is paid for the middle column alone, so it still wants that one when it is full.
const EXPERIMENT = `env = { id = "connect-four", count = 64, hide = ["own_next", "other_next", "own_above", "other_above"] }
  reward.middle.expr = "column_4"
  learner = { hidden = [4], horizon = 8, epochs = 2, minibatches = 2, learning_rate = 0.05, gamma = 0 }
  evaluation = { every = 1, episodes = 100 }
  agents = { mixed = false, pool = 4, snapshot_every = 2, rating_games = 8 }`;

/** Runs in the page: each column's discs from the bottom up, with "o" for the person's and "x" for the other's. */
function readBoard(canvas: HTMLCanvasElement): string[] {
  const [context, scale] = [
    canvas.getContext("2d"),
    Math.min(canvas.width / 11, canvas.height / 7.8),
  ];
  const disc = (column: number, row: number) => {
    // This point of a disc is clear of the marks at its middle.
    const [x, y] = [column - 3 + 0.31, row - 2.5 + 0.14 - 0.4];
    const [left, top] = [canvas.width / 2 + x * scale, canvas.height / 2 - y * scale];
    const [, , blue = 0, opacity] = context?.getImageData(left, top, 1, 1).data ?? [];
    return opacity === 0 ? "" : blue < 30 ? "o" : "x";
  };
  const count = (length: number) => [...Array(length).keys()];
  return count(7).map((column) =>
    count(6)
      .map((row) => disc(column, row))
      .join(""),
  );
}

test.use({ experiment: EXPERIMENT, hasTouch: true });

test("connect four is trained, rated and played against", async ({ playground }) => {
  const { page } = playground;
  const stage = playground.card("Agents");
  const [status, tally] = [stage.getByRole("status"), playground.field("Tally")];
  const area = (column: number) => stage.locator(".area").nth(column - 1);
  const board = async () => {
    await playground.animationFrames(2);
    return stage.getByRole("img", { name: "Your game" }).evaluate(readBoard);
  };
  const discs = async (mark: string) => (await board()).join("").split(mark).length - 1;
  /** Makes a move, and waits for the reply. */
  const move = async (act: () => Promise<void>) => {
    const before = await discs("o");
    await act();
    await expect.poll(() => discs("o"), { intervals: [50] }).toBe(before + 1);
    await expect(status).not.toHaveText("Their move…");
  };
  const options = (menu: Locator) => menu.getByRole("option");
  await playground.loaded();

  await test.step("training is rated, and the table of who beats whom follows it", async () => {
    await expect(playground.card("Score")).toContainText("against the baseline search");
    await playground.update(6);
    await expect.poll(() => playground.figure("Rating", "The policy")).not.toBeNaN();
    const players = playground.card("Who beats whom").getByRole("rowheader");
    await expect(players.first()).toHaveText("1. 3.07k steps");
    await expect(players.last()).toHaveText("6. random");
  });

  await test.step("a key, a click and a tap each make one move", async () => {
    await playground.button("Take it on").click();
    await expect(status).toHaveText("Your move.");
    expect((await board()).join("")).toBe("");
    await move(() => page.keyboard.press("4"));
    await move(() => area(4).dblclick());
    await move(() => area(4).tap());
    expect(await board()).toEqual(["", "", "", "oxoxox", "", "", ""]);
    expect(await seriousViolations(page, ".columns")).toEqual([]);
  });

  await test.step("neither side can choose the full column", async () => {
    await expect(playground.button("column 4")).toBeDisabled();
    await area(4).click();
    await page.keyboard.press("4");
    await playground.button("column 4").click({ force: true });
    await expect(status).toHaveText("Your move.");
    while ((await status.textContent()) === "Your move.") {
      const open = stage.getByRole("button", { name: /^column/, disabled: false });
      expect(await discs("x"), "each reply has landed in another column").toBe(await discs("o"));
      await move(() => open.first().click());
    }
    expect((await board())[3]).toBe("oxoxox");
  });

  await test.step("the game ends clearly, and the next has the other seat", async () => {
    const hasWon = (await discs("o")) > (await discs("x"));
    await expect(status).toHaveText(hasWon ? "You won!" : "You lost.");
    await expect(tally).toContainText(hasWon ? "Won 1, drawn 0, lost 0" : "Won 0, drawn 0, lost 1");
    await expect(playground.button("New game")).toBeFocused();
    await playground.button("New game").dblclick();
    await expect(status).toHaveText("Your move.");
    expect(await board()).toEqual(["", "", "", "x", "", "", ""]);
  });

  await test.step("a checkpoint or a baseline takes the other seat", async () => {
    const others = playground.field("Other players");
    await others.click();
    await others.selectOption("Checkpoint at 0 steps");
    await expect(
      others,
      "a menu that was pointed at leaves the keys to the game",
    ).not.toBeFocused();
    await expect(status).toHaveText("Your move.");
    await expect(tally).toHaveText("Won 0, drawn 0, lost 0");
    expect(await discs("x")).toBe(1);

    // From the second seat the search cannot win in three moves, so it must spoil this column by then.
    await others.selectOption("Baseline search");
    await playground.button("New game").click();
    await expect(status).toHaveText("Your move.");
    for (let turn = 0; turn < 3; turn++) await move(() => area(1).click());
    expect((await board())[0]).toContain("x");
  });

  await test.step("the forms offer a game's settings, and none that it refuses", async () => {
    await playground.field("Score").and(page.locator("textarea")).fill("oppo");
    await expect(page.getByText("opponents(x)").locator("visible=true")).toHaveCount(1);
    await page.keyboard.press("Escape");
    await expect(playground.button("Add a learned term")).toBeHidden();
    await playground.button("Learner").click();
    await expect(options(playground.field("train against"))).toHaveText([
      "self",
      "random",
      "search",
    ]);
    await expect(playground.field("memory")).toBeHidden();
    await playground.field("evaluate against").selectOption("random");
    await expect(playground.card("Score")).toContainText("against random play");
  });

  await test.step("its run opens ready to play", async () => {
    await playground.button("Live swarm").click();
    const rows = await playground.runs();
    await expect(rows.first()).toContainText("3,072 steps");
    await rows.first().getByRole("button", { name: /^Open/ }).click();
    await expect(status).toHaveText("Your move.");
    await move(() => area(1).click());
    expect(await board()).toEqual(["o", "", "", "x", "", "", ""]);
  });
});
