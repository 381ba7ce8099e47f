// Run from the repository's root (`npm run lint` does), so that it reaches the graph page's scripts too.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist/"] },
  js.configs.recommended,
  typescript.configs.recommendedTypeChecked,
  {
    languageOptions: { parserOptions: { project: "tsconfig*.json", tsconfigRootDir: import.meta.dirname } },
    rules: {
      eqeqeq: "error",
      "no-undef": "off", // tsc checks names, and knows each environment's globals
    },
  },
);
