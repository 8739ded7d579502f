package render

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/lipgloss/table"

	"pkgdiff/internal/safetext"
)

const (
	// maxColumn keeps one long cell from pushing every row off the screen.
	maxColumn = 72
	columnGap = "  "
	// standIn holds the place of a cell that lipgloss would alter or widen every row for.
	// It is an invisible character, so no escaped text contains it.
	standIn = "\u2063"
)

// table aligns rows, and leaves out columns that are empty. The listed columns align to the right.
func (p *printer) table(rows [][]span, right ...int) {
	columns := filledColumns(rows)
	if len(columns) == 0 {
		return
	}
	left := p.palette.base
	flushRight := left.Align(lipgloss.Right)
	grid := table.New().Wrap(false).BorderTop(false).BorderBottom(false).BorderLeft(false).BorderRight(false).BorderColumn(false)
	grid.StyleFunc(func(_, column int) lipgloss.Style {
		if slices.Contains(right, columns[column]) {
			return flushRight
		}
		return left
	})
	var setAside []string
	for _, row := range rows {
		cells := p.cells(row, columns)
		for i, cell := range cells {
			if lipgloss.Width(cell) > maxColumn || strings.Contains(cell, "\t") {
				setAside = append(setAside, cell)
				cell = standIn
			}
			cells[i] = columnGap + cell
		}
		grid.Row(cells...)
	}
	for line := range strings.Lines(grid.String()) {
		for range strings.Count(line, standIn) {
			before, after, _ := strings.Cut(line, standIn)
			if lipgloss.Width(setAside[0]) > maxColumn {
				// It has filled its column already.
				after = columnGap + strings.TrimLeft(after, " ")
			}
			line, setAside = before+setAside[0]+after, setAside[1:]
		}
		p.out.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
}

// filledColumns lists the columns that have text in some row. All rows are of one length.
func filledColumns(rows [][]span) (columns []int) {
	if len(rows) == 0 {
		return nil
	}
	for column := range rows[0] {
		if slices.ContainsFunc(rows, func(row []span) bool { return row[column].text != "" }) {
			columns = append(columns, column)
		}
	}
	return columns
}

// cells escapes and styles some columns of a row.
func (p *printer) cells(row []span, columns []int) []string {
	cells := make([]string, len(columns))
	var line safetext.Pieces
	for i, column := range columns {
		if cell := row[column]; cell.text != "" {
			ink := p.palette.ink(cell.style)
			cells[i] = ink.open + line.Next(cell.text) + ink.close
			line.Next(" ")
		}
	}
	return cells
}
