// Loads each unpacked package with the TypeScript compiler and lists its exports: compiler.cjs TYPESCRIPT FOLDER...
const ts = require(process.argv[2]);

for (const folder of process.argv.slice(3)) {
  const entry = `${folder}/package/index.d.ts`;
  const program = ts.createProgram([entry], { noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const seen = new Set();
  let names = 0;
  const list = (container) => {
    for (const exported of checker.getExportsOfModule(container)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      if (seen.has(symbol)) continue;
      seen.add(symbol);
      names += 1 + (symbol.members?.size ?? 0);
      if (symbol.flags & ts.SymbolFlags.Module) list(symbol);
    }
  };
  list(checker.getSymbolAtLocation(program.getSourceFile(entry)));
  console.log(names);
}
