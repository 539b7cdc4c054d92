// Starts the worker of this name.
/* global wasm_bindgen */

// A rejection would stay within the worker, but a reported error reaches the page.
self.onunhandledrejection = (event) => self.reportError(event.reason);

self.importScripts(`rollick-${self.name}-worker.js`);
wasm_bindgen({ module_or_path: `rollick-${self.name}-worker_bg.wasm` });
