// Everything the page takes from npm, and its styles. Rust reaches the exports as `widgets.*`.

import "uplot/dist/uPlot.min.css";
import "../style/index.css";

export { Chart } from "./chart";
export * as files from "./files";
export * as shelf from "./shelf";
