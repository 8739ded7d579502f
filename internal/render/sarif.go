package render

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"strconv"
	"strings"

	"pkgdiff/internal/report"
	"pkgdiff/internal/rule"
	"pkgdiff/internal/safetext"
)

type object = map[string]any

// sarifText escapes the brackets and braces that make a link or a placeholder in a message.
func sarifText(text string) object {
	return object{"text": strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(safetext.Line(text))}
}

// sarifLog holds what should be read. Additive and info findings would bury that under alerts.
func sarifLog(batch *report.Batch, options Options) object {
	results, rules, problems := []object{}, []object{}, []object{}
	indexes := map[string]int{}
	for _, r := range batch.Packages {
		if r.Verdict != nil && r.Verdict.Blind {
			problems = append(problems, object{"level": "error", "message": sarifText(title(r) + ": " + r.Verdict.Reason)})
		}
	}
	occurrences := map[string]int{}
	for _, file := range batch.Unread {
		if file.Ecosystem != "" && !file.Accepted {
			problems = append(problems, object{"level": "error", "message": sarifText(options.fromRoot(file.File) + " was not read in full: " + file.Reason)})
		}
	}
	for _, m := range marks(batch, options) {
		// GitHub ignores a result's suppressions, and would open an alert.
		if m.finding.Accepted {
			continue
		}
		id := m.finding.Rule
		if _, listed := indexes[id]; !listed {
			indexes[id] = len(rules)
			rules = append(rules, object{"id": id, "shortDescription": object{"text": rule.Find(id).Why}})
		}
		results = append(results, sarifResult(m, indexes[id], fingerprint(m, occurrences)))
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "pkgdiff", "version": options.Version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": len(problems) == 0, "toolExecutionNotifications": problems}},
			"results":     results,
		}},
	}
}

// fingerprint knows a broken line by its text and not by its number, so an alert outlives an edit above it.
func fingerprint(m mark, occurrences map[string]int) string {
	key := strings.Join([]string{m.report.Subject().Name, m.finding.Rule, m.finding.Symbol, m.finding.Message}, "\x00")
	if m.line != nil {
		key += "\x00" + m.at.file + "\x00" + m.line.text
		occurrences[key]++
		key += "\x00" + strconv.Itoa(occurrences[key])
	} else if occurrences[key]++; occurrences[key] > 1 {
		key += "\x00" + strconv.Itoa(occurrences[key])
	}
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:16])
}

func sarifResult(m mark, ruleIndex int, fingerprint string) object {
	r, f := m.report, m.finding
	return object{
		"ruleId": f.Rule, "ruleIndex": ruleIndex, "level": severity(r, f), "message": sarifText(m.message()),
		// GitHub reads only the second. Left to itself it hashes the line, which merges the findings on one line.
		"partialFingerprints": object{"finding/v1": fingerprint, "primaryLocationLineHash": fingerprint + ":1"},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": (&url.URL{Path: m.at.file}).String()},
			"region":           object{"startLine": max(m.at.line, 1)},
		}}},
	}
}
