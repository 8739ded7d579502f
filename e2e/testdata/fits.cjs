// Says, for each pair in a declaration file, whether the compiler lets fromN be assigned to toN: node fits.cjs TYPESCRIPT FILE
// A pair stands on one line. It prints "yes", "no", or "invalid" where the compiler rejects that line.
const ts = require(process.argv[2]);
const path = process.argv[3];

const program = ts.createProgram([path], { strict: true, target: ts.ScriptTarget.ES2023, lib: ["lib.es2023.d.ts"], types: [] });
const checker = program.getTypeChecker();
const file = program.getSourceFile(path);

/** @param {number} position */
const lineOf = (position) => file.getLineAndCharacterOfPosition(position).line;

const problems = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
const rejected = new Set(problems.map((problem) => lineOf(problem.start)));
const names = checker.getSymbolAtLocation(file).exports;
const answers = [];
for (let i = 0; names.has(`from${i}`); i++) {
  const [from, to] = [names.get(`from${i}`), names.get(`to${i}`)];
  if (rejected.has(lineOf(from.valueDeclaration.getStart()))) {
    answers.push("invalid");
  } else {
    answers.push(checker.isTypeAssignableTo(checker.getTypeOfSymbol(from), checker.getTypeOfSymbol(to)) ? "yes" : "no");
  }
}
console.log(JSON.stringify(answers));
