// Starts the worker of this name.
/* global wasm_bindgen, Worker */

// A rejection would stay within the worker, but a reported error reaches the page.
self.onunhandledrejection = (event) => self.reportError(event.reason);

// Older phones and laptops have WebGPU only in its compatibility mode, which wgpu never asks for.
if (self.navigator.gpu) {
  const request = self.navigator.gpu.requestAdapter.bind(self.navigator.gpu);
  self.navigator.gpu.requestAdapter = async (options) =>
    (await request(options)) ?? request({ ...options, featureLevel: "compatibility" });
}

/** Has `answer` stand in for the device's next `createComputePipeline`. */
function interceptNext(device, answer) {
  device.createComputePipeline = (descriptor) => {
    delete device.createComputePipeline;
    return answer(descriptor);
  };
}

// The engine compiles each pipeline through these two. A refusal is given as its message.
self.compileNextAsynchronously = (device) =>
  new Promise((resolve, reject) => {
    interceptNext(device, (descriptor) => {
      device.createComputePipelineAsync(descriptor).then(resolve, (error) => reject(error.message));
      return {};
    });
  });
self.answerNextWith = (device, pipeline) => interceptNext(device, () => pipeline);

// The exporter has the browser draw the text that its own font lacks.
function pen(width, height, em, isRightToLeft) {
  const context = new self.OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  });
  const direction = isRightToLeft ? "rtl" : "ltr";
  return Object.assign(context, { font: `${em}px sans-serif`, textAlign: "left", direction });
}
self.textWidth = (text, isRightToLeft) =>
  pen(1, 1, 100, isRightToLeft).measureText(text).width / 100;
self.textPixels = (text, isRightToLeft, colour, [width, height, x, y, em, room]) => {
  const context = pen(width, height, em, isRightToLeft);
  context.fillStyle = colour;
  context.fillText(text, x, y, room);
  return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
};

if (self.name === "engine") {
  // The engine is in the page's own program, which the first message brings, compiled.
  self.onmessage = async ({ data: { bindings, module } }) => {
    const { default: start } = await import(bindings);
    await start({ module_or_path: module });
  };
} else {
  self.importScripts(`rollick-${self.name}-worker.js`);
  wasm_bindgen({ module_or_path: `rollick-${self.name}-worker_bg.wasm` });
}

// The engine calls this with a user's own environment. Nothing else makes it load the inspector.
self.askInspector = (request) => {
  const inspector = new Worker("worker.js", { name: "inspector" });
  const message = () =>
    new Promise((resolve, reject) => {
      inspector.onmessage = ({ data }) => resolve(data);
      inspector.onerror = (error) => {
        // Otherwise it would reach the page as an error of the engine.
        error.preventDefault();
        reject(error);
      };
    });
  const ask = () => {
    inspector.postMessage(request);
    return message();
  };
  // Its first message says that it is ready.
  return message()
    .then(ask)
    .finally(() => inspector.terminate());
};
