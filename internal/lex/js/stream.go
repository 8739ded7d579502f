package js

import "strings"

// Stream cuts a file into tokens as they are asked for, so that a reader of a large one keeps only a few.
// An index counts from the start of the file, also after the tokens there are dropped.
type Stream struct {
	lexer
	// first is the index of the first token that is kept.
	first int
	// brackets holds the indexes of the open ones.
	brackets []int
	ended    bool
}

// Reset starts on a file, and reuses the storage of the last one.
func (s *Stream) Reset(source string) {
	*s = Stream{lexer: *newLexer(source, s.tokens[:0]), brackets: s.brackets[:0]}
}

// ResetTo starts on a file that is already cut.
func (s *Stream) ResetTo(all Tokens) { *s = Stream{lexer: lexer{tokens: all}, ended: true} }

// Peek gives the End token past the end. The pointer is good until the next Drop.
func (s *Stream) Peek(i int) *Token {
	if uint(i-s.first) < uint(len(s.tokens)) {
		return &s.tokens[i-s.first]
	}
	return s.readTo(i)
}

// batch is how many tokens are read before they are asked for.
const batch = 256

// readTo reads on to the next brace, where SkipBlock may be called.
func (s *Stream) readTo(i int) *Token {
	if i -= s.first; i < 0 {
		return &Token{}
	}
	for !s.ended && len(s.tokens) <= i+batch {
		if token := s.read(); len(s.tokens) > i && token.Text == "{" {
			break
		}
	}
	return &s.tokens[min(i, len(s.tokens)-1)]
}

func (s *Stream) read() *Token {
	s.ended = !s.next()
	at := s.first + len(s.tokens) - 1
	token := &s.tokens[at-s.first]
	switch last := len(s.brackets) - 1; {
	case token.nesting > 0:
		s.brackets, token.span = append(s.brackets, at), unclosed
	case token.nesting < 0 && last >= 0:
		if open := s.brackets[last]; open >= s.first {
			s.tokens[open-s.first].span = int32(at - open)
		}
		s.brackets = s.brackets[:last]
	}
	return token
}

// Match reports whether the tokens from i on have these texts.
func (s *Stream) Match(i int, texts ...string) bool {
	for k, text := range texts {
		if s.Peek(i+k).Text != text {
			return false
		}
	}
	return true
}

// Close returns the index of the bracket that closes the one at i, or of the last token. For any other token it returns i.
func (s *Stream) Close(i int) int {
	for s.Peek(i).span == unclosed && !s.ended {
		s.read()
	}
	if span := int(s.Peek(i).span); span > 0 {
		return min(i+span, s.first+len(s.tokens)-1)
	}
	return i
}

// Between gives the tokens from one index up to another.
func (s *Stream) Between(from, to int) Tokens {
	s.Peek(to - 1)
	return s.tokens[from-s.first : min(to-s.first, len(s.tokens))]
}

// lookBack is how many tokens the lexer and its readers look behind them.
const lookBack = 2

// Drop says that the tokens well before an index will not be asked for again.
func (s *Stream) Drop(before int) {
	// Waiting until half are dead keeps the copying linear.
	if dead := before - lookBack - s.first; dead >= batch && dead < len(s.tokens)-lookBack && 2*dead >= len(s.tokens) {
		s.tokens, s.first = s.tokens[:copy(s.tokens, s.tokens[dead:])], s.first+dead
	}
}

// Text gives the source from one token to another, with both.
func (s *Stream) Text(from, to int) string {
	last := s.Peek(to)
	return s.source[s.Peek(from).Offset : int(last.Offset)+len(last.Text)]
}

// SkipBlock passes what lies within the braces that open at i, if they are spelled as block is, and reports whether it did.
// The closing brace is then the next token. The block must be one that Text gave for a pair of braces.
func (s *Stream) SkipBlock(i int, block string) bool {
	start := int(s.Peek(i).Offset)
	if s.ended || i != s.first+len(s.tokens)-1 || !strings.HasPrefix(s.source[start:], block) {
		return false
	}
	s.at, s.line = start+len(block)-1, s.line+int32(strings.Count(block, "\n"))
	return true
}

// Joined gives the texts of the tokens from one index up to another, with nothing between them.
func (s *Stream) Joined(from, to int) string {
	tokens, size := s.Between(from, to), 0
	for i := range tokens {
		size += len(tokens[i].Text)
	}
	if s.source != "" && len(s.Text(from, to-1)) == size {
		return s.Text(from, to-1)
	}
	var joined strings.Builder
	for i := range tokens {
		joined.WriteString(tokens[i].Text)
	}
	return joined.String()
}
