import type { LaunchOptions } from "@playwright/test";
import which from "which";

export const softwareWebGpu = [
  // Without all four of these, the device is lost at the first canvas draw.
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
  // Painting the page through SwiftShader too would take the CPU that training needs.
  "--disable-gpu-compositing",
];

export const noWebGpu = ["--disable-gpu"];

const DISABLED_FEATURES = [
  // Each new context would start renderers that no test uses, for over a second of CPU.
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "SpareRendererForSitePerProcess",
  // Chromium reads only the last such list, so these repeat Playwright's own.
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "SuppressFullscreenFromUnfocusedView",
  "TcpPortRandomizationWin",
  "ThirdPartyStoragePartitioning",
];

/** The `chromium` on PATH, or else Playwright's own. */
export function chromium(flags: string[]): LaunchOptions {
  return {
    executablePath: which.sync("chromium", { nothrow: true }) ?? undefined,
    args: [
      "--disable-background-networking",
      `--disable-features=${DISABLED_FEATURES.join()}`,
      ...flags,
    ],
  };
}
