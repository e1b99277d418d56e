import js from "@eslint/js";
import globals from "globals";

const LOOPS = "ForStatement, ForInStatement, ForOfStatement, WhileStatement, DoWhileStatement";
const PARSES_HTML = "/^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|createContextualFragment|srcdoc|DOMParser)$/";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    linterOptions: { noInlineConfig: true },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", { object: "document", property: "write" }],
      "no-restricted-syntax": [
        "error",
        { selector: LOOPS, message: "This project has no loops; use map, filter or reduce." },
        { selector: `Identifier[name=${PARSES_HTML}], Literal[value=${PARSES_HTML}]`, message: "Names must stay text; build elements with h()." },
        { selector: "ImportDeclaration[source.value=/^[^.]/]", message: "Import only the page's own modules, by a relative path." },
      ],
    },
  },
];
