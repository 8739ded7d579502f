package terminal

import (
	"bufio"
	"bytes"
	"io"

	"pkgdiff/internal/safetext"
)

// Escaped passes on what write gives, line by line, with control and hidden characters as escapes.
func Escaped(screen io.Writer, write func(io.Writer) error) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(write(writer)) }()
	out, lines := bufio.NewWriter(screen), bufio.NewScanner(reader)
	lines.Buffer(nil, 1<<30)
	for lines.Scan() {
		if _, err := out.Write(append(safetext.Append(nil, bytes.TrimSuffix(lines.Bytes(), []byte("\r"))), '\n')); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return out.Flush()
}
