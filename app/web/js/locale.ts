// Under LANG=C, WebKitGTK reports a language that `Intl` refuses, and uPlot would throw as it loads.
try {
  Intl.getCanonicalLocales(navigator.language);
} catch {
  Object.defineProperty(navigator, "language", { value: "en" });
}
