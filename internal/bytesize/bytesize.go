// Package bytesize reads and writes sizes such as "1.5 MiB".
package bytesize

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Format writes a size in binary units.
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
	digits := strings.TrimRight(upper, "KMGTIB ")
	value, err := strconv.ParseFloat(digits, 64)
	if unit := strings.TrimSpace(upper[len(digits):]); unit != "" && unit != "B" {
		power := float64(strings.IndexByte("KMGT", unit[0]) + 1)
		switch rest := unit[1:]; {
		case power > 0 && (rest == "" || rest == "IB"):
			value *= math.Pow(1024, power)
		case power > 0 && rest == "B":
			value *= math.Pow(1000, power)
		default:
			value = 0
		}
	}
	if err != nil || !(value >= 1 && value < 1<<62) {
		return 0, fmt.Errorf("%q is not a size; write one such as 500MiB or 2GiB", text)
	}
	return int64(value), nil
}
