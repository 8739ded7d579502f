// Package bytesize reads and writes sizes such as "1.5 MiB".
package bytesize

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// Format writes a size in binary units, with at most one decimal.
// humanize.IBytes would round 12.5 MiB to "13 MiB", and takes no negative size.
func Format(size int64) string {
	if size > -1024 && size < 1024 {
		return strconv.FormatInt(size, 10) + " B"
	}
	value, unit := float64(size)/1024, 0
	for math.Abs(value) >= 1024 && unit < 5 {
		value /= 1024
		unit++
	}
	return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 1, 64), ".0") + " " + "KMGTPE"[unit:unit+1] + "iB"
}

// Parse reads a positive size. K and KiB are 1024 bytes, and KB is 1000.
func Parse(text string) (int64, error) {
	upper := strings.ToUpper(strings.TrimSpace(text))
	number := strings.TrimRight(upper, "KMGTIB ")
	unit := strings.TrimSpace(upper[len(number):])
	if len(unit) == 1 && unit != "B" {
		// To humanize, a bare K is 1000.
		unit += "iB"
	}
	// It gets only the unit, since it would read "1,5GB" as 15 GB and refuse "1e9".
	scale, unitErr := humanize.ParseBytes("1" + unit)
	count, numberErr := strconv.ParseFloat(number, 64)
	size := count * float64(scale)
	inRange := size >= 1 && size < 1<<62
	if unitErr != nil || numberErr != nil || !inRange {
		return 0, fmt.Errorf("%q is not a size; write one such as 500MiB or 2GiB", text)
	}
	return int64(size), nil
}
