// Builds the extension, with the server's wheel inside: node scripts/package.mjs [OUTPUT.vsix]
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});

const python = process.env.PYTHON ?? (process.platform === "win32" ? "py" : "python3");
execFileSync(python, ["-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir=dist", "../.."], { stdio: "inherit" });

await createVSIX({
  packagePath: process.argv[2] ?? "plan-lsp.vsix",
  dependencies: false, // they are in the bundle
  allowMissingRepository: true,
  skipLicense: true,
});
