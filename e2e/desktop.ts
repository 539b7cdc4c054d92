// Drives the desktop app on a screen of its own, through WebKit's WebDriver.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { resolve } from "node:path";
import { test as base, expect } from "@playwright/test";
import { Builder, By, until, type WebDriver, type WebElementPromise } from "selenium-webdriver";

const SCREEN = ["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp"];

export class App {
  constructor(
    readonly driver: WebDriver,
    readonly pid: string,
  ) {}

  find(xpath: string): WebElementPromise {
    return this.driver.wait(until.elementLocated(By.xpath(xpath)), 240_000);
  }

  async press(name: string): Promise<void> {
    await this.find(
      `//*[self::button or self::label or self::a][normalize-space()="${name}" or @aria-label="${name}"][not(@disabled)]`,
    ).click();
  }

  /** At the start of the file that the editor shows. */
  async type(text: string): Promise<void> {
    await this.find("//*[@class='code']");
    await this.driver.executeScript(
      "document.querySelector('.code').shadowRoot.querySelector('[role=textbox]').focus()",
    );
    await this.driver.actions().sendKeys(text).perform();
  }

  async steps(): Promise<number> {
    return Number(await this.find("//*[@data-steps]").getAttribute("data-steps"));
  }

  async score(): Promise<number> {
    const figure = "document.querySelector('[aria-label=Score] li strong')?.textContent";
    return Number(await this.driver.executeScript(`return ${figure}`));
  }

  /** The ports of its TCP and UDP sockets, but for those of the WebDriver's own connection. */
  ports(): number[] {
    const read = (file: string) => readFileSync(`/proc/${this.pid}/${file}`, "utf8");
    const open = execFileSync(
      "find",
      [`/proc/${this.pid}/fd`, "-ignore_readdir_race", "-printf", "%l "],
      { encoding: "utf8" },
    );
    const rows = ["tcp", "tcp6", "udp", "udp6"]
      .filter((table) => existsSync(`/proc/net/${table}`))
      .flatMap((table) => read(`net/${table}`).split("\n"))
      .map((row) => row.trim().split(/\s+/));
    const own = rows.filter((row) => open.includes(`socket:[${row[9] ?? ""}]`));
    const inspector = Number(/WEBKIT_INSPECTOR_SERVER=[^\0]*:(\d+)/.exec(read("environ"))?.[1]);
    const ends = own.map((row) =>
      row.slice(1, 3).map((end) => parseInt(end.split(":")[1] ?? "", 16)),
    );
    expect(ends.flat()).toContain(inspector);
    return ends.filter((ports) => !ports.includes(inspector)).flat();
  }

  /** As a logout does. The app takes it as it takes its window's close button. */
  async close(): Promise<void> {
    process.kill(Number(this.pid), "SIGTERM");
    await expect.poll(() => existsSync(`/proc/${this.pid}/exe`)).toBe(false);
  }
}

interface Fixtures {
  /** The folder of `target/` that holds the app. */
  profile: string;
  /** Starts the app with these arguments. All starts of one test share a data folder. */
  launch: (...args: string[]) => Promise<App>;
}

export const test = base.extend<Fixtures>({
  profile: ["debug", { option: true }],

  launch: async ({ profile }, use, info) => {
    const screen = spawn("Xvfb", SCREEN);
    const DISPLAY = `:${String(await once(screen.stdout, "data")).trim()}`;
    const groups: number[] = [];
    await use(async (...args) => {
      const port = String(await freePort());
      const env = { ...process.env, DISPLAY, ROLLICK_DATA: info.outputPath("data") };
      const server = spawn("WebKitWebDriver", [`--port=${port}`], {
        env,
        detached: true,
        stdio: "ignore",
      });
      groups.push(Number(server.pid));
      const url = `http://127.0.0.1:${port}`;
      await expect(async () => fetch(`${url}/status`)).toPass();
      const binary = resolve("target", profile, "rollick-desktop");
      const options = { binary, args: ["--automation", ...args] };
      const driver = await new Builder()
        .usingServer(url)
        .withCapabilities({ browserName: "wry", "webkitgtk:browserOptions": options })
        .build();
      return new App(
        driver,
        execFileSync("pgrep", ["-P", String(server.pid)], { encoding: "utf8" }).trim(),
      );
    });
    for (const group of groups) process.kill(-group, "SIGKILL");
    screen.kill();
  },
});

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
