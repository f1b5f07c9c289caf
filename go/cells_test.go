package schedmetrics

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"schedmetrics/internal/check"
)

func TestWritesAgreeWithTheLayoutsVectors(t *testing.T) {
	number := func(text string) uint64 { return check.Must(strconv.ParseUint(text, 10, 64)) }
	r := open(t, Options{})
	var words []uint64
	var write func(string)
	writes := 0
	for line := range strings.Lines(string(check.Must(os.ReadFile("../tests/cells/layout-1.txt")))) {
		switch fields := strings.Fields(line); fields[0] {
		case "counter":
			counter := check.Must(declare(r, KindCounter, "c").OpenCounter())
			words, write = unsafe.Slice((*uint64)(counter.cells.first), 1), func(text string) { counter.Add(number(text)) }
		case "gauge":
			gauge := check.Must(declare(r, KindGauge, "g").OpenGauge())
			words = unsafe.Slice((*uint64)(unsafe.Pointer(gauge.bits)), 1)
			write = func(text string) { gauge.Set(check.Must(strconv.ParseFloat(text, 64))) }
		case "histogram":
			options := FamilyOptions{Kind: KindHistogram, Name: "h", NoQuantiles: true}
			for _, bound := range fields[1:] {
				options.Buckets = append(options.Buckets, number(bound))
			}
			histogram := check.Must(check.Must(r.DeclareFamily(options)).OpenHistogram())
			words = unsafe.Slice((*uint64)(histogram.cells.first), firstSlotWord+len(histogram.slotBounds))
			write = func(text string) { histogram.Record(number(text)) }
		case "write":
			want := append([]uint64(nil), words...)
			for _, change := range fields[2:] {
				index, word, _ := strings.Cut(change, "=")
				want[number(index)] = number(word)
			}
			write(fields[1])
			check.Equal(t, words, want)
			writes++
		}
	}
	check.Equal(t, writes > 0, true)
}
