// The data that html*.go writes. Packages, files and findings refer to each other by their numbers in the whole page.

/**
 * @typedef {{title: string, verdict: Verdict | null, notes: string[], packages: Package[], lock: Lock | null}} Index
 * @typedef {{outcome: string, reason: string}} Verdict
 * @typedef {{title: string, lines: string[]}} WayOut
 * @typedef {{summary: string, compare: string, remark: string, lines: {label: string, text: string, breaking: boolean}[]}} ReleaseNotes
 */

/**
 * @typedef {object} Package
 * @property {string} key names it in links
 * @property {string} digest
 * @property {string} name
 * @property {string} title
 * @property {Verdict | null} verdict
 * @property {WayOut | null} wayOut
 * @property {string[]} facts
 * @property {string} standing
 * @property {string[]} notes
 * @property {string} toRead
 * @property {string[]} folds
 * @property {ReleaseNotes | null} releaseNotes
 * @property {string[][]} manifest rows of a field, a key, and the old and the new value
 * @property {UsersLines} lines
 * @property {Finding[]} findings
 * @property {Group[]} groups
 * @property {string[][]} caveats rows of an id and a sentence
 * @property {Listing[]} files
 */

/**
 * @typedef {{path: string, label: string, status: string, added: number, deleted: number, remarks: string, fold: string}} Listing
 * @typedef {Listing & {id: number, key: string, pkg: Package, findings: Finding[]}} Changed a listing, with what the script adds
 * @typedef {{file: number, at: string}} Spot a line is as in "R12", "L3" or "R1:870", and is empty for the whole file
 */

/**
 * @typedef {{level: string, unused: boolean, rule: string, symbol: string, message: string, old: string, new: string, place: string, spot?: Spot}} Finding
 * @typedef {{tally: string, examples: number[], all: number[], others: string[], extra: string[]}} Entry
 * @typedef {{title: string, level: string, folded: boolean, items: Entry[], unread: Entry[]}} Group
 */

/**
 * @typedef {{finding: number, cause: string, origin: string, now: string}} Blame
 * @typedef {{file: string, line: number, text: string, blames: Blame[], more: string}} BrokenLine
 * @typedef {{brokenTitle: string, doubtsTitle: string, broken: BrokenLine[], doubts: {places: string, blame: Blame}[]}} UsersLines
 * @typedef {{pkg: number, direct: boolean, move: string, workspaces: string, size: string, level: string, quiet: boolean}} TableRow
 * @typedef {{pkg: number, items: Entry[]}} PackageEntries
 */

/**
 * @typedef {object} Lock
 * @property {TableRow[]} table
 * @property {UsersLines} lines
 * @property {PackageEntries[]} signals
 * @property {string[]} notes
 * @property {string} changesTitle
 * @property {PackageEntries[]} changes
 * @property {string[][]} caveats
 * @property {number[]} noted the packages with release notes
 * @property {string} rest
 * @property {WayOut | null} wayOut
 */

/**
 * @typedef {[string, number, number, number, ...string[]]} Line a mark, both line numbers, a column, and texts of which every second is changed words
 * @typedef {{mark: string, start: number, lines: number, twin: Spot}} Run
 * @typedef {{text: string, spots?: Spot[], run?: Run}} Remark
 * @typedef {Line | Remark} Row
 * @typedef {{from: number[], to: number[], heading: string, rows: Row[]}} Hunk
 */

/**
 * @typedef {object} Content
 * @property {Hunk[] | string} hunks the view, compressed if it is long
 * @property {string[]} notes
 * @property {number[]} shownIn the files that show the edits which it leaves out
 * @property {boolean} derived whether the view's lines are other than the file's, as reprinted ones are
 * @property {string} [bytes] the hunks of the byte diff, compressed, if they differ from the view
 * @property {string} [context] the lines outside those hunks, compressed
 */

/**
 * What the history keeps of a screen.
 * @typedef {object} Place
 * @property {number} [top] how far it is scrolled
 * @property {{path: string[], offset: number}} [anchor] the line or the nested chunks at the top, since heights above them are guesses
 * @property {Record<string, boolean>} [open] the disclosures that were toggled
 * @property {number[][]} [revealed] the ranges of a file's rows that were expanded
 * @property {boolean} [raw] whether a file shows its byte diff
 * @property {string} [query]
 * @property {string} [filter]
 */

/**
 * @typedef {object} Screen
 * @property {(Node | string)[]} nodes
 * @property {() => void} [arrive] scrolls to where a link points
 * @property {() => Place["anchor"]} anchor
 * @property {(path: string[]) => Element | null | undefined} find builds what an anchor names
 */

export {};
