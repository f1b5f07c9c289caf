package main

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// Slurm takes no longer name, so a row that is still not whole after so many bytes more is broken.
const longestName = 1024

// sacct prints these columns raw, with any separators and line breaks that they hold.
var freeTextColumns = []string{"jobname", "comment", "admincomment", "systemcomment", "constraints", "workdir", "submitline", "extra"}

var (
	headerPattern = regexp.MustCompile(`(?i)(^|[|,;\s"])(JobID|JobIDRaw|State)($|[|,;\s"])`)
	rulerPattern  = regexp.MustCompile(`^-+( -+)+ *$`)
	// What sacct says on standard error, and what people put around it.
	remarkPattern = regexp.MustCompile("^(sacct: |#|```)")
)

// A table is output of sacct as it was saved: with separators, in columns of a fixed width, or by a spreadsheet.
type table struct {
	lines  *bufio.Reader
	number int      // of the last line that was taken
	ahead  []string // a line that was only looked at
	err    error

	header    string
	names     []string // in lower case
	separator string
	widths    []int // without a separator
	quoted    bool  // fields may be in quotes, as in CSV
	idColumn  int
}

// openTable reads up to the header, unless that is given.
func openTable(input io.Reader, columns string) (*table, error) {
	t := &table{lines: bufio.NewReaderSize(input, 256<<10)}
	if columns != "" {
		t.separator, t.names = "|", strings.Split(columnName(columns), ",")
		return t, nil
	}
	for {
		line, more := t.take()
		switch {
		case t.err != nil:
			return nil, t.err
		case strings.Contains(line, "\x00"):
			return nil, fmt.Errorf("line %d is not UTF-8 text; unpack the file, or save it as UTF-8", t.number)
		case strings.Contains(line, "\r"): // A spreadsheet on a Mac has ended its lines so, and this is all of them.
			t.lines, t.number = bufio.NewReader(io.MultiReader(strings.NewReader(strings.ReplaceAll(line, "\r", "\n")+"\n"), t.lines)), t.number-1
		case !more || t.number > 100:
			return nil, fmt.Errorf("there is no header with JobID and State; if sacct ran with --noheader, name its columns in --columns")
		case headerPattern.MatchString(line) && !remarkPattern.MatchString(line) && !strings.Contains(line, "sacct "):
			t.readHeader(line)
			return t, nil
		}
	}
}

func (t *table) readHeader(line string) {
	t.header = line
	if ruler, _ := t.peek(); rulerPattern.MatchString(ruler) {
		for dashes := range strings.FieldsSeq(ruler) {
			t.widths = append(t.widths, len(dashes))
		}
	} else {
		t.separator = slices.MaxFunc([]string{"|", "\t", ";", ","}, func(a, b string) int {
			return strings.Count(line, a) - strings.Count(line, b)
		})
		t.quoted = t.separator != "|" || strings.HasPrefix(line, `"`)
	}
	for _, name := range t.split(line) {
		t.names = append(t.names, columnName(name))
	}
}

var decoration = regexp.MustCompile(`[\s_]|%-?\d+`)

// columnName makes "jobid" of "Job ID", and of the format "JobID%20".
func columnName(text string) string { return strings.ToLower(decoration.ReplaceAllString(text, "")) }

func (t *table) peek() (string, bool) {
	if len(t.ahead) == 0 {
		line, err := t.lines.ReadString('\n')
		if err != nil && err != io.EOF {
			t.err = err
		}
		if line == "" {
			return "", false
		}
		t.ahead = append(t.ahead, strings.TrimPrefix(strings.TrimRight(line, "\r\n"), "\ufeff"))
	}
	return t.ahead[0], true
}

func (t *table) take() (string, bool) {
	line, more := t.peek()
	t.ahead = t.ahead[:0]
	t.number++
	return line, more
}

func (t *table) split(row string) (fields []string) {
	if t.widths != nil {
		for _, width := range t.widths {
			field := row[:min(width, len(row))]
			fields, row = append(fields, field), row[min(width+1, len(row)):]
		}
		return fields
	}
	if t.quoted && strings.Contains(row, `"`) {
		reader := csv.NewReader(strings.NewReader(row))
		reader.Comma = rune(t.separator[0])
		if fields, err := reader.Read(); err == nil {
			return fields
		}
	}
	return strings.Split(row, t.separator)
}

// isFiller is true of a line between rows. Files are often several outputs, one after another.
func (t *table) isFiller(line string) bool {
	return strings.Trim(line, " \t\""+t.separator) == "" || line == t.header ||
		rulerPattern.MatchString(line) || remarkPattern.MatchString(line)
}

// rows passes each row to parse, and what that gives to keep. Since a name can hold a line break, a line that is not a
// whole row is tried again with the lines after it.
func rows[T any](t *table, parse func([]string) (T, error), keep func(T)) error {
	hasFreeText := slices.ContainsFunc(t.names, func(name string) bool { return slices.Contains(freeTextColumns, name) })
	for {
		text, more := t.take()
		if !more {
			return t.err
		}
		if t.isFiller(text) {
			continue
		}
		number, longest := t.number, len(text)+longestName
		row, firstErr := parseRow(t, text, parse)
		for err := firstErr; ; {
			next, more := t.peek()
			if !hasFreeText || !more || len(text)+len(next) > 2*longest || err == nil && t.beginsRow(next) {
				if err != nil {
					return fmt.Errorf("line %d: %w", number, firstErr)
				}
				break
			}
			// A line that is a row by itself is never part of a name, so that a broken row cannot swallow it.
			if _, aloneErr := parseRow(t, next, parse); err != nil && aloneErr == nil {
				if _, err := parseRow(t, text+"\n"+next, parse); err == nil {
					firstErr = fmt.Errorf("%w; if a job's name goes on in the next line, save the output without JobName", firstErr)
				}
				return fmt.Errorf("line %d: %w", number, firstErr)
			}
			longer, longerErr := parseRow(t, text+"\n"+next, parse)
			if err == nil && longerErr != nil {
				break
			}
			t.take()
			text, row, err = text+"\n"+next, longer, longerErr
		}
		keep(row)
	}
}

func (t *table) beginsRow(line string) bool {
	fields := t.split(line)
	if t.isFiller(line) || t.idColumn >= len(fields) {
		return t.isFiller(line)
	}
	id, _, _ := strings.Cut(strings.TrimSpace(fields[t.idColumn]), ".")
	_, err := parseJobID(id)
	return err == nil && len(fields) > 1
}

// parseRow gives surplus fields to the first column of free text with which the row makes sense.
func parseRow[T any](t *table, text string, parse func([]string) (T, error)) (row T, err error) {
	fields := t.split(text)
	surplus := len(fields) - len(t.names)
	if surplus == 0 {
		return parse(fields)
	}
	err = fmt.Errorf("it has %d fields, and the header has %d", len(fields), len(t.names))
	for at, name := range t.names {
		if surplus > 0 && slices.Contains(freeTextColumns, name) {
			whole := strings.Join(fields[at:at+surplus+1], t.separator)
			if row, err := parse(slices.Concat(fields[:at], []string{whole}, fields[at+surplus+1:])); err == nil {
				return row, nil
			}
		}
	}
	if surplus > 0 && strings.Join(fields[len(t.names):], "") == "" { // sacct --parsable ends each row with a separator.
		return parse(fields[:len(t.names)])
	}
	if surplus > 0 && t.separator == "," {
		err = fmt.Errorf("%w; the lists of TRES have commas, so save it with sacct's own separator", err)
	}
	return row, err
}
