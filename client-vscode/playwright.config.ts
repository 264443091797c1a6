import { defineConfig } from "@playwright/test";
import { onPath } from "./test/programs";

export default defineConfig({
  testDir: "test",
  outputDir: "build/test-results",
  globalSetup: "./test/install.ts",
  reporter: "list",
  workers: 1,
  // Every wait is for a condition. These limits only end a wait that is hopeless, also on a busy machine.
  timeout: 600_000,
  expect: { timeout: 90_000, toPass: { timeout: 180_000 } },
  use: {
    actionTimeout: 90_000,
    viewport: { width: 1100, height: 620 },
    launchOptions: { executablePath: onPath("chromium") },
  },
});
