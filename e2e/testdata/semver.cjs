// Answers questions about versions and ranges with node-semver, read as loosely as npm reads them.
// Usage: node semver.cjs SEMVER_FOLDER QUESTIONS.json
const semver = require(process.argv[2]);
const { versions, probes, ranges } = require(process.argv[3]);
const loose = { loose: true };

const parsed = versions.map((text) => semver.parse(text, loose));
const ascending = parsed.filter(Boolean).sort((a, b) => a.compare(b));

console.log(JSON.stringify({
  // Equal versions share a rank, and what is no version has -1.
  ranks: parsed.map((v) => (v ? ascending.findIndex((other) => other.compare(v) === 0) : -1)),
  ranges: ranges.map((text) => {
    const simplified = semver.validRange(text, loose);
    if (simplified === null) return null;
    const range = new semver.Range(text, loose);
    return { simplified, admits: probes.map((probe) => range.test(probe)) };
  }),
}));
