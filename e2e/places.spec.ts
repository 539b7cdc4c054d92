import { fragment, small, tiny } from "./experiments";
import { expect, test } from "./fixtures";

test.use({ experiment: small("cartpole", "steps = 200_000") });

test("training goes on between places, and Back and Forward move between them", async ({
  playground,
  site,
}) => {
  const { page } = playground;
  const isAt = (place: string) =>
    expect(page.getByRole("main")).toHaveAttribute("data-place", place);
  const trainsOn = async () => {
    const steps = await playground.steps();
    expect(steps).toBeGreaterThan(0);
    await expect.poll(() => playground.steps()).toBeGreaterThan(steps);
  };
  await playground.button("Hide").click();
  await playground.loaded();
  await playground.update();
  await playground.button("Train").click();

  await test.step("each place has an address", async () => {
    for (const place of ["Gallery", "Lessons", "Runs", "Sweep"]) {
      await playground.go(place);
      await expect(page).toHaveURL(new RegExp(`#place=${place.toLowerCase()}&experiment=`));
      await expect(page).toHaveTitle(`${place} · Rollick`);
    }
    await trainsOn();
  });

  await test.step("Back keeps an edit that was made since, and the run with it", async () => {
    await playground.go("Play");
    await playground.enter("Exact weight of alive", "2");
    for (const place of ["sweep", "runs", "lessons", "gallery", "play"]) {
      await page.goBack();
      await isAt(place);
    }
    await expect(playground.field("Exact weight of alive")).toHaveValue("2");
    await trainsOn();
    await page.goForward();
    await isAt("gallery");
    await playground.button("Pause").click();
  });

  await test.step("a reload comes back to the place, with the edit", async () => {
    await playground.go("Sweep");
    await page.reload();
    await isAt("sweep");
    await playground.go("Play");
    await playground.button("Hide").click();
    await expect(playground.field("Exact weight of alive")).toHaveValue("2");
    await playground.update();
  });

  await test.step("the table's ticks choose the curves, which name what differs", async () => {
    await playground.enter("Exact weight of alive", "3");
    await playground.button("Restart").click();
    await expect.poll(() => playground.steps()).toBe(0);
    await playground.update();
    await playground.keptWeights();
    const rows = await playground.runs();
    const legend = playground.card("Scores of the ticked runs").getByRole("listitem");
    await expect(legend).toContainText(["(alive = 3)", "(alive = 2)", "(alive = 2)"]);
    await playground.button("Steps").click();
    await expect(rows.last()).toContainText("2,048 steps");
    await rows.first().getByRole("checkbox").uncheck();
    await expect(legend).toHaveCount(2);
    await playground.button("Compare the ticked").click();
    await expect(playground.card("Study").getByRole("rowheader")).toHaveCount(2);
  });

  await test.step("Back from a run that the table opened leaves that run open", async () => {
    await (await playground.runs()).first().getByRole("button", { name: "Open" }).click();
    await expect(playground.field("Age of the policy")).toBeVisible();
    const steps = await playground.steps();
    await page.goBack();
    await isAt("runs");
    await page.goBack();
    await isAt("compare");
    expect(await playground.steps()).toBe(steps);
  });

  await test.step("Back applies what is typed, and a bare place changes nothing else", async () => {
    const steps = await playground.steps();
    await (await playground.runs()).first().getByRole("textbox").fill("Typed");
    await page.goBack();
    await isAt("compare");
    await page.goto(`${site}#place=runs`);
    await expect(playground.rows.first().getByRole("textbox")).toHaveValue("Typed");
    await playground.field("Link to open").fill(`#${fragment(tiny())}`);
    await playground.go("Sweep");
    expect(await playground.steps()).toBe(steps);
  });

  await test.step("a link opens its own experiment at its own place", async () => {
    await page.goto(`${site}#place=lessons&${fragment(tiny("name = 'Other'\nseeds = 4096"))}`);
    await expect(playground.button("Gallery: Other")).toBeVisible();
    await isAt("lessons");
  });
});
