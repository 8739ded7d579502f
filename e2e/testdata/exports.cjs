// Prints what the TypeScript compiler sees in a package: exports.cjs TYPESCRIPT PROJECT MODULE...
const [, , compiler, project, name] = process.argv;
const ts = require(compiler);

const options = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler, customConditions: ["node"], noLib: true, types: [] };
const locate = (specifier) => ts.resolveModuleName(specifier, project + "/main.ts", options, ts.sys).resolvedModule?.resolvedFileName;
const entry = locate(name);
// Other entry points may augment the main one.
const others = process.argv.slice(5).map(locate).filter((file) => file?.endsWith("ts"));
const program = ts.createProgram([entry, ...others], options);
const checker = program.getTypeChecker();
const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const isPublic = (member) =>
  member.flags & (ts.SymbolFlags.Property | ts.SymbolFlags.Method | ts.SymbolFlags.Accessor) &&
  !/^(__|#)/.test(member.name) &&
  !(ts.getCombinedModifierFlags(member.declarations[0]) & ts.ModifierFlags.Private);

const names = [];
function list(prefix, container, depth) {
  for (const exported of checker.getExportsOfModule(container)) {
    let symbol = resolve(exported);
    if (exported.flags & ts.SymbolFlags.ClassMember && !(exported.flags & (ts.SymbolFlags.Type | ts.SymbolFlags.Namespace))) continue;
    if (symbol.flags & ts.SymbolFlags.TypeAlias && symbol.flags & ts.SymbolFlags.Variable) {
      const aliased = checker.getDeclaredTypeOfSymbol(symbol).symbol;
      if (aliased?.flags & ts.SymbolFlags.Class) symbol = aliased;
    }
    names.push(prefix + exported.name);
    for (const member of symbol.members?.values() ?? []) {
      if (isPublic(member)) names.push(`${prefix}${exported.name}#${member.name}`);
    }
    if (depth < 2 && symbol.flags & (ts.SymbolFlags.Module | ts.SymbolFlags.Enum)) list(`${prefix}${exported.name}.`, symbol, depth + 1);
  }
}
const root = checker.getSymbolAtLocation(program.getSourceFile(entry));
list("", checker.resolveExternalModuleSymbol(root), 0);
console.log(JSON.stringify(names));
