package typescript

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pkgdiff/internal/surface"
)

// A template's arguments are a text, and then any number of a hole and a text.

// maxTexts and maxTextLength cap what one template is multiplied out to.
const maxTexts, maxTextLength = 1_000, 10_000

func isTemplate(t *surface.Type) bool { return t.IsNamed(surface.Operator, surface.Template) }

func textOf(t *surface.Type) string {
	s, _ := spelling(t)
	return s
}

// template multiplies out the holes that hold unions, and fills those that hold literals.
func (e evaluator) template(t *surface.Type) *surface.Type {
	products, changed := [][]*surface.Type{{t.Args[0]}}, false
	for i := 1; i < len(t.Args); i += 2 {
		values := e.Variants(t.Args[i])
		if len(products)*len(values) > maxTexts || slices.Contains(values, nil) {
			return nil
		}
		var longer [][]*surface.Type
		for _, parts := range products {
			if e.Count(len(values) * len(parts)); len(parts[len(parts)-1].Name) > maxTextLength || len(parts) > maxTexts {
				return nil
			}
			for _, value := range values {
				filled, wasText := fill(parts, value, textOf(t.Args[i+1]))
				longer, changed = append(longer, filled), changed || wasText || value != t.Args[i]
			}
		}
		products, changed = longer, changed || len(values) == 0
	}
	var all []*surface.Type
	for _, parts := range products {
		switch {
		case len(parts) == 1:
			all = append(all, parts[0])
		case len(parts) == 3 && textOf(parts[0])+textOf(parts[2]) == "" && parts[1].IsNamed(surface.Primitive, "string"):
			all, changed = append(all, parts[1]), true
		default:
			all = append(all, operator(surface.Template, parts...))
		}
	}
	if !changed {
		return nil
	}
	return surface.UnionOf(all...)
}

// fill adds a hole and the text after it to a template, and reports whether the hole became part of the template's own.
func fill(parts []*surface.Type, value *surface.Type, after string) (_ []*surface.Type, merged bool) {
	inner := []*surface.Type{value}
	switch _, spelled := spelling(value); {
	case isTemplate(value):
		inner = value.Args
	case value.IsNamed(surface.Primitive, "null") || value.IsNamed(surface.Primitive, "undefined"):
		inner[0] = text(value.Name)
	case !spelled:
		return append(slices.Clip(parts), value, text(after)), false
	}
	seam := len(parts) - 1
	parts = slices.Concat(parts[:seam], []*surface.Type{text(textOf(parts[seam]) + textOf(inner[0]))}, inner[1:])
	parts[len(parts)-1] = text(textOf(parts[len(parts)-1]) + after)
	return parts, true
}

// hole marks, in the spelling of a template, where a hole stands. No text of a real one holds it.
const hole = "\x00"

// split gives what of a literal or a template stands in each hole of a pattern. Each hole takes as little as it can.
func split(source, pattern *surface.Type) (pieces []*surface.Type, matches bool) {
	parts := []*surface.Type{source}
	if isTemplate(source) {
		parts = source.Args
	}
	var texts []string
	var holes []*surface.Type
	for i, part := range parts {
		if i%2 == 0 {
			texts = append(texts, strings.ReplaceAll(textOf(part), hole, " "))
		} else {
			holes = append(holes, part)
		}
	}
	last := len(pattern.Args) - 1
	rest, starts := strings.CutPrefix(strings.Join(texts, hole), textOf(pattern.Args[0]))
	rest, ends := strings.CutSuffix(rest, textOf(pattern.Args[last]))
	if !starts || !ends {
		return nil, false
	}
	for i := 2; i <= last; i += 2 {
		piece, found := rest, true
		switch separator := textOf(pattern.Args[i]); {
		case i == last:
		case separator == "":
			_, width := utf8.DecodeRuneInString(rest)
			piece, rest, found = rest[:width], rest[width:], width > 0
		default:
			piece, rest, found = strings.Cut(rest, separator)
		}
		if !found {
			return nil, false
		}
		count := strings.Count(piece, hole)
		pieces, holes = append(pieces, joined(piece, holes[:count])), holes[count:]
	}
	return pieces, true
}

// joined puts the holes back into a piece of a spelling.
func joined(piece string, holes []*surface.Type) *surface.Type {
	texts := strings.Split(piece, hole)
	if len(holes) == 0 {
		return text(piece)
	}
	t := operator(surface.Template, text(texts[0]))
	for i, value := range holes {
		t.Args = append(t.Args, value, text(texts[i+1]))
	}
	return t
}

func isText(t *surface.Type) bool {
	return isTemplate(t) || t.Is(surface.Literal) && t.Args[0].Name == "string"
}

// fitsTemplate takes a literal or a template as its source.
func (e evaluator) fitsTemplate(source, pattern *surface.Type) surface.Answer {
	pieces, matches := split(source, pattern)
	all := surface.AnswerOf(matches)
	for i, piece := range pieces {
		all = min(all, e.fitsHole(piece, pattern.Args[2*i+1]))
	}
	return all
}

func (e evaluator) fitsHole(piece, wanted *surface.Type) surface.Answer {
	switch {
	case wanted.Is(surface.Any) || wanted.IsNamed(surface.Primitive, "string"):
		return surface.Yes
	case isTemplate(piece) && len(piece.Args) == 3 && textOf(piece.Args[0])+textOf(piece.Args[2]) == "":
		return e.Fits(piece.Args[1], wanted)
	case wanted.Is(surface.Primitive):
		return surface.AnswerOf(!isTemplate(piece) && isNumeric(textOf(piece)))
	}
	return e.Fits(piece, wanted)
}

// inferText binds the `infer` holes of a template.
func (e evaluator) inferText(checked, pattern *surface.Type) (b surface.Bindings, complete bool) {
	b, variants := surface.Bindings{}, e.Variants(checked)
	if len(variants) != 1 || variants[0] == nil {
		return b, false
	}
	if !isText(variants[0]) {
		// No other type matches, whatever text the holes take.
		for _, part := range pattern.Args {
			if part.IsNamed(surface.Operator, surface.Infer) {
				b[part.Decl] = primitive("string")
			}
		}
		return b, isScalar(variants[0]) && variants[0].Op != surface.Ref || !e.isPending(variants[0])
	}
	pieces, _ := split(variants[0], pattern)
	complete = true
	for i := 1; i < len(pattern.Args); i += 2 {
		part := pattern.Args[i]
		if !part.IsNamed(surface.Operator, surface.Infer) {
			// A union between the holes would be split another way.
			complete = complete && e.Resolve(part).Is(surface.Primitive)
			continue
		}
		b[part.Decl] = primitive("never")
		if pieces != nil {
			b[part.Decl] = pieces[i/2]
		}
		wantsNumber := len(part.Args) > 0 && part.Args[0].IsNamed(surface.Primitive, "number")
		if piece := textOf(b[part.Decl]); wantsNumber && isNumeric(piece) {
			b[part.Decl] = surface.LiteralOf("number", piece)
		}
	}
	return b, complete
}

// recased computes Uppercase and its like.
func recased(name string, t *surface.Type) *surface.Type {
	s, known := spelling(t)
	if !known {
		return nil
	}
	width := len(s)
	if strings.HasSuffix(name, "apitalize") {
		_, width = utf8.DecodeRuneInString(s)
	}
	if name == "Uppercase" || name == "Capitalize" {
		return text(strings.ToUpper(s[:width]) + s[width:])
	}
	return text(strings.ToLower(s[:width]) + s[width:])
}
