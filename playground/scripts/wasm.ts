// Compiles the library to WebAssembly, and writes it to `generated/` with its JavaScript and its types.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
/** `dev` builds sooner and checks more, but is larger and slower. */
const PROFILE = process.env.PUZ_PROFILE ?? "playground";

function run(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

if (!existsSync(run("rustc", "--print", "target-libdir", "--target", TARGET))) {
  run("rustup", "target", "add", TARGET);
}
const library = ["--package=puz", "--lib", "--crate-type=cdylib", "--no-default-features", "--features=playground"];
run("cargo", "rustc", "--locked", ...library, `--target=${TARGET}`, `--profile=${PROFILE}`);

const metadata = JSON.parse(run("cargo", "metadata", "--no-deps", "--format-version=1")) as {
  target_directory: string;
};
const built = join(metadata.target_directory, TARGET, PROFILE === "dev" ? "debug" : PROFILE, "puz.wasm");
run("cargo", "run", "--locked", "--package=puz-bindgen", "--", built, "generated");
