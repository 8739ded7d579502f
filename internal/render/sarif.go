package render

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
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
func sarifLog(batch *report.Batch, version string) object {
	results, rules, problems := []object{}, []object{}, []object{}
	indexes := map[string]int{}
	for _, r := range batch.Packages {
		if r.Verdict != nil && r.Verdict.Blind {
			problems = append(problems, object{"level": "error", "message": sarifText(title(r) + ": " + r.Verdict.Reason)})
		}
		for i := range r.Findings {
			f := &r.Findings[i]
			if !f.Failing && f.Level.Rank() < report.Risky.Rank() {
				continue
			}
			if _, listed := indexes[f.Rule]; !listed {
				indexes[f.Rule] = len(rules)
				rules = append(rules, object{"id": f.Rule, "shortDescription": object{"text": rule.Find(f.Rule).Why}})
			}
			results = append(results, sarifResult(r, f, indexes[f.Rule]))
		}
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "pkgdiff", "version": version, "rules": rules}},
			"invocations": []object{{"executionSuccessful": len(problems) == 0, "toolExecutionNotifications": problems}},
			"results":     results,
		}},
	}
}

func sarifResult(r *report.Report, f *report.Finding, ruleIndex int) object {
	fingerprint := sha256.Sum256([]byte(r.Subject().Name + "\x00" + f.Rule + "\x00" + f.Symbol + "\x00" + f.Message))
	result := object{
		"ruleId": f.Rule, "ruleIndex": ruleIndex, "level": severity(r, f), "message": sarifText(describe(r, f)),
		"partialFingerprints": object{"finding/v1": hex.EncodeToString(fingerprint[:16])},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": (&url.URL{Path: f.Place.File}).String()},
			"region":           object{"startLine": max(f.Place.Line, 1)},
		}}},
	}
	if f.Accepted {
		result["suppressions"] = []object{{"kind": "external", "justification": f.Reason}}
	}
	return result
}
