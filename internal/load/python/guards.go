package python

import (
	"slices"
	"strconv"
	"strings"

	"pkgdiff/internal/lex/py"
)

// outcome holds the versions on which a test is surely true on load, and those on which it is surely false.
type outcome struct{ holds, fails pythons }

func (o outcome) negated() outcome { return outcome{o.fails, o.holds} }

// test works out a condition, as far as the version of Python decides it.
func (r *reader) test(t py.Tokens, depth int) outcome {
	if len(t) == 0 || depth > py.MaxDepth || t.Find("if") >= 0 {
		return outcome{}
	}
	if t.Find("or") > 0 {
		result := outcome{fails: everyPython}
		for _, part := range t.Split("or") {
			one := r.test(part, depth+1)
			result = outcome{result.holds | one.holds, result.fails & one.fails}
		}
		return result
	}
	if t.Find("and") > 0 {
		result := outcome{holds: everyPython}
		for _, part := range t.Split("and") {
			one := r.test(part, depth+1)
			result = outcome{result.holds & one.holds, result.fails | one.fails}
		}
		return result
	}
	name, length := py.Dotted(t)
	_, last := splitLast(name)
	switch {
	case t[0].Text == "not":
		return r.test(t[1:], depth+1).negated()
	case t[0].Text == "(" && t.Close(0) == len(t)-1:
		return r.test(py.Unbracketed(t), depth+1)
	case length == len(t) && (last == "TYPE_CHECKING" || name == "MYPY" || name == "False" || r.aliases[name] == "typing.TYPE_CHECKING"):
		return outcome{fails: everyPython}
	case length == len(t) && name == "True":
		return outcome{holds: everyPython}
	case length == len(t):
		return r.flags[name]
	case len(t) == 3 && t.Match(0, "__name__", "==") && t[2].Value() == "__main__":
		return outcome{fails: everyPython}
	case strings.HasPrefix(r.spellOut(name), "sys.version_info"):
		return compareVersion(last, t[length:])
	}
	return outcome{}
}

// compareVersion reads what follows sys.version_info: `>= (3, 8)`, `[:2] < (3, 8)` or `[0] == 2`.
func compareVersion(field string, t py.Tokens) (result outcome) {
	width := 3
	switch {
	case field == "major":
		width = 1
	case field != "version_info":
		return outcome{}
	case t.Match(0, "[", "0", "]"):
		width, t = 1, t[3:]
	case t.Match(0, "[", ":", "2", "]"), t.Match(0, "[", "0", ":", "2", "]"):
		width, t = 2, t[t.Close(0)+1:]
	case t.Match(0, "[", ":", "3", "]"):
		t = t[4:]
	}
	if len(t) < 2 {
		return outcome{}
	}
	var wanted []int
	for _, part := range py.Unbracketed(t[1:]).Split(",") {
		number, err := strconv.Atoi(part[0].Text)
		if err != nil || len(part) > 1 {
			return outcome{}
		}
		wanted = append(wanted, number)
	}
	for one := python2; one <= everyPython; one <<= 1 {
		major, minor := 3, one.oldestMinor()
		if one == python2 {
			major, minor = 2, 7
		}
		first, isKnown := satisfies([]int{major, minor, 0}[:width], t[0].Text, wanted)
		last, _ := satisfies([]int{major, minor, 99}[:width], t[0].Text, wanted)
		switch {
		case !isKnown || first != last:
		case first:
			result.holds |= one
		default:
			result.fails |= one
		}
	}
	return result
}

func satisfies(have []int, operator string, wanted []int) (holds, isKnown bool) {
	switch order := slices.Compare(have, wanted); operator {
	case "<":
		return order < 0, true
	case "<=":
		return order <= 0, true
	case ">":
		return order > 0, true
	case ">=":
		return order >= 0, true
	case "==", "!=":
		return (order == 0) == (operator == "=="), len(have) < 3
	}
	return false, false
}
