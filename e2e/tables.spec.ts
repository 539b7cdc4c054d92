import { fragment, small } from "./experiments";
import { expect, test } from "./fixtures";
import { drop, type Playground } from "./playground";

const experiment = small("inventory", 'score.expr = "(sold + lost) / 200"');
test.use({ experiment });

/** Four days in five sell 2.5, and the last fifth sell 7. */
function sales(days: number): string {
  const row = (day: number) => `${String(day)};${day < 0.8 * days ? "2,5" : "7"}`;
  const rows = Array.from({ length: days }, (_, day) => row(day));
  return ["\ufeffSales;", "", "Day;<b>Sold</b>", ...rows].join("\r\n");
}

async function choose(playground: Playground, button: string, name: string, text: string) {
  const [chooser] = await Promise.all([
    playground.page.waitForEvent("filechooser"),
    playground.button(button).click(),
  ]);
  await chooser.setFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
}

test("a CSV file fills a table, and a link carries its rows or asks for it", async ({
  playground,
  site,
}) => {
  const { page } = playground;
  const card = playground.card("Tables");
  await playground.button("Hide").click();
  await playground.loaded();

  await test.step("a dropped file with two columns of numbers waits for a choice", async () => {
    await drop(page, { "sales.csv": sales(10) });
    await expect(card.getByRole("alert")).toContainText("say which to read");
    await playground.field("column for demand").selectOption("<b>Sold</b>");
    await expect(card).toContainText(
      "Read 10 rows from sales.csv: <b>Sold</b> (2.5 to 7, mean 3.4)",
    );
    await playground.enter("hold out", "0.2");
    await expect(card).toContainText("Evaluation alone gets the last 2 rows.");
    await expect.poll(() => playground.score("Evaluation")).toBe(7);
  });

  await test.step("a bad file names its row, and changes nothing", async () => {
    await choose(playground, "Choose a CSV file…", "bad.csv", "demand\n4\nmany\n");
    await expect(card.getByRole("alert")).toContainText("many in row 3 of bad.csv");
    await expect(card).toContainText("Read 10 rows from sales.csv");
  });

  await test.step("a small table is in the address", async () => {
    await expect(await playground.dialog("Share")).toContainText("carries the rows");
    await page.reload();
    await playground.button("Hide").click();
    await playground.button("World").click();
    await expect(card).toContainText("Read 10 rows from sales.csv");
  });

  await test.step("a link without the rows asks for the file, and reads it as it says", async () => {
    const table = 'tables.demand = { file = "data/years.csv", columns = [2], hold_out = 0.2 }';
    await page.goto(`${site}#${fragment(experiment.replace("count =", `${table}, count =`))}`);
    await expect(playground.notice("needs a CSV file")).toContainText("years.csv");
    await choose(playground, "Choose the file", "years.csv", sales(5000));
    await expect(card).toContainText("Evaluation alone gets the last 1,000 rows.");
    await expect(playground.notice("needs a CSV file")).toBeHidden();
    await expect.poll(() => playground.score("Evaluation")).toBe(7);
    await expect(await playground.dialog("Share")).toContainText("asks for that file");
  });

  await test.step("the files of a sweep can be dropped together", async () => {
    const sweep = 'steps = 1\nsweep."env.tables.demand" = ["low.csv", "high.csv"]';
    await page.keyboard.press("Escape");
    await page.goto(`${site}#${fragment(`${experiment}\n${sweep}`)}`);
    await expect(playground.notice("needs a CSV file")).toContainText("low.csv");
    await drop(page, { "low.csv": "demand\n2\n2", "high.csv": "demand\n6\n6" });
    await expect(playground.notice("needs a CSV file")).toBeHidden();
    const study = await playground.go("Sweep");
    await playground.button("Run the sweep").click();
    await expect(study).toContainText("too few seeds to tell");
    const score = (name: RegExp) => study.getByRole("row", { name }).getByRole("cell").last();
    await expect(score(/low.csv/)).toHaveText("2");
    await expect(score(/high.csv/)).toHaveText("6");
  });
});
