import typescript from "typescript-eslint";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "srcdoc"];

export default typescript.config(...typescript.configs.recommendedTypeChecked, {
  languageOptions: { parserOptions: { projectService: { allowDefaultProject: ["*.js"] } } },
  rules: {
    eqeqeq: "error",
    "no-restricted-properties": [
      "error",
      ...markupSinks.map((property) => ({ property, message: "Names and source stay text." })),
    ],
    "@typescript-eslint/no-floating-promises": [
      "error",
      { allowForKnownSafeCalls: [{ from: "package", name: "test", package: "node:test" }] },
    ],
  },
});
