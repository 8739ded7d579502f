package linediff

import "bytes"

// maxSlide bounds the positions tried for one edit.
const maxSlide = 100

// slide moves each pure insertion or deletion, where equal lines allow it, so that it joins
// its neighbour or else begins where a reader would say that the block begins.
func slide(edits []Edit, before, after Text) []Edit {
	placed := edits[:0]
	for i := 0; i < len(edits); i++ {
		edit := edits[i]
		text, from, to := after, edit.NewStart, edit.NewEnd
		if from == to {
			text, from, to = before, edit.OldStart, edit.OldEnd
		} else if edit.OldStart != edit.OldEnd {
			placed = append(placed, edit)
			continue
		}
		roomAbove, roomBelow := edit.OldStart, int32(before.Len())-edit.OldEnd
		if len(placed) > 0 {
			roomAbove -= placed[len(placed)-1].OldEnd
		}
		if i+1 < len(edits) {
			roomBelow = edits[i+1].OldStart - edit.OldEnd
		}
		var up, down int32
		for up < min(roomAbove, maxSlide) && bytes.Equal(text.At(int(from-up-1)), text.At(int(to-up-1))) {
			up++
		}
		for down < min(roomBelow, maxSlide) && bytes.Equal(text.At(int(from+down)), text.At(int(to+down))) {
			down++
		}
		switch {
		case up == roomAbove && len(placed) > 0:
			last := &placed[len(placed)-1]
			last.OldEnd, last.NewEnd = edit.OldEnd-up, edit.NewEnd-up
		case down == roomBelow && i+1 < len(edits):
			edits[i+1].OldStart, edits[i+1].NewStart = edit.OldStart+down, edit.NewStart+down
		default:
			by := bestShift(text, from, to, up, down)
			placed = append(placed, Edit{edit.OldStart + by, edit.OldEnd + by, edit.NewStart + by, edit.NewEnd + by})
		}
	}
	return placed
}

func bestShift(text Text, from, to, up, down int32) int32 {
	best, lowest := down, -1
	for by := down; by >= -up && up+down > 0; by-- {
		if cost := cutCost(text, int(from+by)) + cutCost(text, int(to+by)); lowest < 0 || cost < lowest {
			best, lowest = by, cost
		}
	}
	return best
}

// cutCost is low before a shallow line that opens something, and lowest after a blank line.
func cutCost(text Text, at int) int {
	if at >= text.Len() {
		return 1
	}
	line := text.At(at)
	code := bytes.TrimLeft(line, " \t")
	cost := 4 * (len(line) - len(code))
	if len(code) == 0 || bytes.IndexByte([]byte("\r\n})]*"), code[0]) >= 0 {
		cost += 20
	}
	if at > 0 && len(bytes.TrimSpace(text.At(at-1))) > 0 {
		cost += 2
	}
	return cost
}
