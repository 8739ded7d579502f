// Colours keywords, strings and comments.

/** @typedef {{from: number, to: number, kind: string}} Span */

const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const LITERAL = String.raw`(?<![\w$])(?:\d[\w.]*|true|false|null|undefined|True|False|None)\b`;

/**
 * @param {string} comment
 * @param {string} keywords separated by spaces
 * @returns {RegExp}
 */
function grammar(comment, keywords) {
  const words = keywords.trim().split(/\s+/).join("|");
  return new RegExp(`(?<comment>${comment})|(?<string>${STRING})|(?<literal>${LITERAL})|(?<keyword>\\b(?:${words})\\b)`, "g");
}

/** @type {[RegExp, RegExp][]} */
const GRAMMARS = [
  [/\.([cm]?[jt]sx?|json|c|cc|cpp|h|rs|go|css)$/, grammar(String.raw`//.*|/\*.*?(?:\*/|$)|^\s*\*(?:\s.*|/|$)`,
    `abstract as async await break case catch class const continue declare default delete else enum export extends finally for from function if
     implements import in instanceof interface keyof let module namespace new of private protected public readonly return static switch this throw try
     type typeof var void while yield`)],
  [/\.(pyi?|toml|ya?ml|sh|cfg)$/, grammar("#.*",
    "and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return self try while with yield")],
];

/**
 * Tells a line of a docstring from Python, where two names never follow each other.
 * @type {(line: string, tokens: RegExp) => boolean}
 */
const isProse = (line, tokens) => /\w +[A-Za-z]/.test(line.replace(tokens, ";"));

/**
 * Colours one line by itself, since a hunk starts in the middle of a file.
 * @param {string} path
 * @param {string} line
 * @returns {Span[]}
 */
export function syntaxSpans(path, line) {
  const found = GRAMMARS.find(([suffix]) => suffix.test(path));
  if (!found || line.length > 2000) return [];
  if (/\.pyi?$/.test(path) && isProse(line, found[1])) return [];
  return [...line.matchAll(found[1])].map((match) => ({
    from: match.index,
    to: match.index + match[0].length,
    kind: Object.keys(match.groups ?? {}).find((name) => match.groups?.[name] !== undefined) ?? "",
  }));
}
