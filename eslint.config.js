import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Users' text must stay text; build elements instead.",
}));

/** A browser refuses every module of a page if one imports a name that is not exported. */
const exported = {
  create: ({ filename, languageOptions: { parser }, report }) => ({
    "ImportDeclaration[source.value=/^[.]/] > ImportSpecifier"(node) {
      const { href } = new URL(node.parent.source.value, pathToFileURL(filename));
      // The server joins that module from these sources.
      const file = new URL(href.replace(/static\/client\.js$/, "client/index.js"));
      const options = { ecmaVersion: "latest", sourceType: "module" };
      const names = parser
        .parse(readFileSync(file, "utf8"), options)
        .body.filter(({ type }) => type === "ExportNamedDeclaration")
        .flatMap(({ declaration: one, specifiers }) => one?.declarations ?? one ?? specifiers)
        .flatMap(({ id, exported }) => id?.elements ?? id ?? exported);
      if (!names.some(({ name }) => name === node.imported.name)) {
        report({ node, message: `${node.imported.name} is not exported there.` });
      }
    },
  }),
};

export default [
  { ignores: [".venv/", "build/", "dist/", "_trial_temp*/", "tests/released/"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    plugins: { own: { rules: { exported } } },
    rules: {
      eqeqeq: "error",
      "max-lines": ["error", 300],
      "no-eval": "error",
      "no-restricted-properties": ["error", ...markup],
      "no-var": "error",
      "own/exported": "error",
      "prefer-const": "error",
    },
  },
  { files: ["scripts/bench/**", "tests/**"], languageOptions: { globals: globals.node } },
];
