package render

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
)

// The urgencies above those of the levels.
const (
	signalUrgency = 5 + iota
	linesUrgency
	alwaysKept
)

// section is a list whose items may be cut, from the end.
type section struct {
	open, close string
	items       []string
	// urgency decides which sections keep their items when there is no room for all.
	urgency int
	// The first essential items are kept before anything else. Then come the first reserved ones.
	essential, reserved int
	kept                int
}

func folded(summary string, urgency int, header string, items []string) *section {
	return &section{open: "<details><summary>" + summary + "</summary>\n\n" + header, close: "\n</details>\n\n", items: items, urgency: urgency}
}

// cutRemark is the room for saying that a section was cut.
const cutRemark = 40

// fit keeps the most urgent items that there is room for, and counts the others.
// What is reserved for less urgent sections comes after the table and the broken lines, and before other long lists.
func fit(sections []*section, room int) (cut int) {
	byUrgency := slices.Clone(sections)
	slices.SortStableFunc(byUrgency, func(a, b *section) int { return b.urgency - a.urgency })
	urgent := slices.DeleteFunc(slices.Clone(byUrgency), func(s *section) bool { return s.urgency < linesUrgency })
	reserved, whole := func(s *section) int { return s.reserved }, func(s *section) int { return len(s.items) }
	room = deal(byUrgency, room, func(s *section) int { return s.essential })
	room = deal(urgent, room, reserved)
	held := room / 8
	room = held + deal(urgent, room-held, whole)
	room = deal(byUrgency, room, reserved)
	deal(byUrgency, room, whole)
	for _, s := range sections {
		cut += len(s.items) - s.kept
	}
	return cut
}

// deal fills sorted sections up to what each wants. Those of one urgency take an item each in turn. It returns the room that is left.
func deal(sections []*section, room int, wanted func(*section) int) int {
	for len(sections) > 0 {
		end := 1
		for end < len(sections) && sections[end].urgency == sections[0].urgency {
			end++
		}
		for open := slices.Clone(sections[:end]); len(open) > 0; {
			open = slices.DeleteFunc(open, func(s *section) bool {
				if s.kept >= min(wanted(s), len(s.items)) || s.nextSize() > room {
					return true
				}
				room -= s.nextSize()
				s.kept++
				return false
			})
		}
		sections = sections[end:]
	}
	return room
}

func (s *section) nextSize() int {
	if s.kept == 0 {
		return len(s.open) + len(s.items[0]) + len(s.close) + cutRemark
	}
	return len(s.items[s.kept])
}

func (s *section) write(out *bufio.Writer) {
	if s.kept == 0 {
		return
	}
	out.WriteString(s.open + strings.Join(s.items[:s.kept], "") + s.close)
	if left := len(s.items) - s.kept; left > 0 {
		fmt.Fprintf(out, "*%s more did not fit.*\n\n", number(left))
	}
}
