package limits

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Size is an amount of memory or disk in bytes.
type Size uint64

// Units are powers of 1024.
const (
	KB Size = 1 << (10 * (iota + 1))
	MB
	GB
	TB
)

// String gives at most three significant digits, in a form that ParseSize reads.
func (s Size) String() string {
	switch {
	case s == 0:
		return "0"
	case s >= GB:
		return strconv.FormatFloat(math.Round(float64(s)/float64(GB)*100)/100, 'f', -1, 64) + "GB"
	case s >= MB:
		return fmt.Sprintf("%dMB", (s+MB/2)/MB)
	default:
		return fmt.Sprintf("%dKB", (s+KB-1)/KB)
	}
}

// ParseSize reads "512MB", "1.5g" or "0".
func ParseSize(text string) (Size, error) {
	number, suffix, ok := cutNumber(text)
	prefix := strings.TrimSuffix(strings.Replace(strings.ToLower(suffix), "ib", "b", 1), "b")
	unit, known := map[string]Size{"": 1, "k": KB, "m": MB, "g": GB, "t": TB}[prefix]
	// Whoever types 512 means megabytes, and whoever computes 536870912 means bytes.
	lacksUnit := suffix == "" && number != 0 && number < float64(MB)
	bytes := math.Ceil(number * float64(unit))
	if !ok || !known || lacksUnit || bytes >= math.MaxInt64 {
		return 0, errors.New("want a size such as 512MB or 1.5GB, or 0 for no limit")
	}
	return Size(bytes), nil
}

// ParseDuration reads "90", "90s" or "5m".
func ParseDuration(text string) (time.Duration, error) {
	if _, suffix, ok := cutNumber(text); ok && suffix == "" {
		text += "s"
	}
	duration, err := time.ParseDuration(strings.Join(strings.Fields(text), ""))
	if err != nil || duration < 0 {
		return 0, errors.New("want a duration such as 90, 90s or 5m")
	}
	return duration, nil
}

// FormatDuration gives "0.4s", "180s" or "10m", in a form that ParseDuration reads.
func FormatDuration(d time.Duration) string {
	switch {
	case d >= 5*time.Minute && d%time.Minute == 0:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d >= time.Minute:
		d = d.Round(time.Second)
	case d >= time.Second:
		d = d.Round(100 * time.Millisecond)
	default:
		d = d.Round(10 * time.Millisecond)
	}
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64) + "s"
}

// Floor is a level of free system memory. The zero Floor is never reached.
type Floor struct {
	Percent float64 // of the machine's memory; zero when Size stands alone
	Size    Size    // the level itself or, beside Percent, the most that it may come to
}

// ParseFloor reads "15%", "1GB" or "0".
func ParseFloor(text string) (Floor, error) {
	if number, suffix, ok := cutNumber(text); ok && suffix == "%" && number <= 100 {
		return Floor{Percent: number}, nil
	}
	size, err := ParseSize(text)
	if err != nil {
		return Floor{}, errors.New("want a percentage such as 15%, a size such as 1GB, or 0 for off")
	}
	return Floor{Size: size}, nil
}

// On gives the level in bytes on a machine of the given size.
func (f Floor) On(total Size) Size {
	share := Size(float64(total) * f.Percent / 100)
	if f.Percent == 0 || (f.Size != 0 && f.Size < share) {
		return f.Size
	}
	return share
}

func (f Floor) String() string {
	switch {
	case f.Percent == 0:
		return f.Size.String()
	case f.Size == 0:
		return fmt.Sprintf("%g%%", f.Percent)
	default:
		return fmt.Sprintf("%g%%, at most %v", f.Percent, f.Size)
	}
}

// cutNumber splits a plain decimal number from the unit after it.
func cutNumber(text string) (number float64, suffix string, ok bool) {
	text = strings.TrimSpace(text)
	suffix = strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(text[:len(text)-len(suffix)], 64)
	return number, strings.TrimSpace(suffix), err == nil
}
