import { defineConfig } from "vite";

export default defineConfig({
  // The page can be served from any folder.
  base: "./",
  publicDir: "generated/public",
  build: { license: { fileName: "licences.md" } },
});
