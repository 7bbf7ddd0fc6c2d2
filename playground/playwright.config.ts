import { defineConfig } from "@playwright/test";
import which from "which";

const port = Number(process.env.PORT ?? 4179);

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 1,
  reporter: "list",
  webServer: {
    command: `vite preview --port ${port} --strictPort`,
    port,
    // Killed, it would leave its lock in the way of the next run.
    gracefulShutdown: { signal: "SIGTERM", timeout: 2000 },
  },
  use: {
    actionTimeout: 30_000,
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? which.sync("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
