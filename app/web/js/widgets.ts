// Everything the page takes from JavaScript, and its styles. Rust reaches the exports as `widgets.*`.

import "./locale";
import "./escape";
import "uplot/dist/uPlot.min.css";
import "../style/index.css";
import * as desktop from "./desktop";
import { keepForOffline } from "./release";
import * as browserShelf from "./shelf";

export { Chart } from "./chart";
export { openEditor } from "./code";
export * as files from "./files";
export { connect } from "./line";
export * as logs from "./logs";
export * as markdown from "./markdown";
export { afterPress } from "./pointer";
export { fetchProgram } from "./program";
export { desktop };
export const shelf = desktop.isPresent ? desktop.shelf : browserShelf;

keepForOffline();
