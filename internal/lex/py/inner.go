package py

import "strings"

// Fields gives the expressions in the braces of a formatted string, placed as in its file.
func (t Token) Fields() (all []Tokens) {
	if t.Kind != String || !strings.ContainsAny(t.Prefix(), "fFtT") {
		return nil
	}
	l := lexer{source: t.Text}
	l.scan()
	line, counted := t.Line, 0
	for _, field := range l.fields {
		line, counted = line+int32(strings.Count(t.Text[counted:field[0]], "\n")), field[0]
		tokens := lexAt(t.Text[field[0]:field[1]], line, t.Offset+int32(field[0]))
		if tokens.Match(len(tokens)-2, "!") {
			tokens = tokens[:len(tokens)-2]
		}
		if tokens.Match(len(tokens)-1, "=") {
			tokens = tokens[:len(tokens)-1]
		}
		all = append(all, tokens)
	}
	return all
}

// Prefix is the letters before a string's quotes.
func (t Token) Prefix() string { return t.Text[:max(strings.IndexAny(t.Text, `"'`), 0)] }

// Quoted gives the expression that a string holds, placed as in its file. It is nil if the string holds none.
func (t Token) Quoted() Tokens {
	text := t.Value()
	quotes := (len(t.Text) - len(t.Prefix()) - len(text)) / 2
	return lexAt(text, t.Line, t.Offset+int32(len(t.Prefix())+quotes))
}

func lexAt(text string, line, offset int32) Tokens {
	lexed, fault := Lex("(" + text + "\n)")
	if fault != nil || len(lexed.Lines) != 1 {
		return nil
	}
	tokens := Unbracketed(lexed.Lines[0].Tokens)
	for i := range tokens {
		tokens[i].Line += line - 1
		tokens[i].Offset += offset - 1
	}
	return tokens
}
