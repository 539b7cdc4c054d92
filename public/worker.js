// Starts the worker of this name. Trunk puts no hash in a worker's file names, so the page names its
// build in this script's query. Passing that on keeps a cache from pairing two different builds.
/* global wasm_bindgen */
const build = self.location.search;

// A rejection would stay within the worker, but a reported error reaches the page.
self.onunhandledrejection = (event) => self.reportError(event.reason);

self.importScripts(`rollick-${self.name}-worker.js${build}`);
wasm_bindgen({ module_or_path: `rollick-${self.name}-worker_bg.wasm${build}` });
