import { execFileSync } from "node:child_process";

/** Steps a second between two counts of steps, by the clock and with evaluations counted in. */
export function commandSpeed(source: string, span: [number, number], variables = {}): number {
  const [short, long] = span.map((steps) => {
    const report = execFileSync(
      "target/release/rollick",
      ["train", source, "--set", `steps=${String(steps)}`, "--no-save", "--json"],
      { stdio: "pipe", env: { ...process.env, ...variables } },
    );
    const { seconds, runs } = JSON.parse(String(report)) as {
      seconds: number;
      runs: { steps: number }[];
    };
    return { seconds, steps: runs[0]?.steps ?? NaN };
  });
  return long && short ? (long.steps - short.steps) / (long.seconds - short.seconds) : NaN;
}
