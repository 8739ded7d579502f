package python

// ties records which pieces cannot be compared alone. Its methods do nothing on nil, which stands for a whole package.
type ties struct {
	// current is the piece that is being read, or allTied.
	current int
	tied    map[int]bool
	// reached is how many pieces have had their turn.
	reached int
}

// allTied is the current piece while the tied ones are read together.
const allTied = -1

func (t *ties) isForeign(m *module) bool { return t != nil && m.piece != t.current }

// shares is told of each module whose declarations become part of the current piece's surface.
func (t *ties) shares(m *module) {
	if t.isForeign(m) {
		t.tied[t.current], t.tied[m.piece] = true, true
	}
}

// between is told of a module that takes all the names of another.
func (t *ties) between(m, source *module) {
	if t != nil && m.piece != source.piece {
		t.tied[m.piece], t.tied[source.piece] = true, true
	}
}

// needs is told of each module that is opened. What cannot be read of a private one is reported only if something needs it.
func (t *ties) needs(m *module, neededAtHome bool) {
	if t.isForeign(m) && !m.public() && !neededAtHome {
		t.shares(m)
	}
}

// listsElsewhere reports whether another piece lists a module's names. One that is tied may have to do so again.
func (t *ties) listsElsewhere(m *module) bool {
	return t.isForeign(m) && (m.public() || m.wasListed && !t.tied[m.piece])
}

// revises is told of new evidence on a module, which comes too late if its piece has been compared.
func (t *ties) revises(m *module) {
	if t.isForeign(m) && m.piece < t.reached && m.public() {
		t.tied[m.piece] = true
	}
}
