package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// readLog passes on the time and the other fields of each event, and puts the line's number on an error.
func readLog(log io.Reader, event func(time.Time, []string) error) error {
	lines := bufio.NewReader(log)
	for number := 1; ; number++ {
		line, end := lines.ReadString('\n')
		if end != nil && end != io.EOF {
			return end
		}
		if number == 1 {
			line = strings.TrimPrefix(line, "\ufeff")
		}
		if err := readLine(strings.TrimRight(line, "\r\n"), event); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if end == io.EOF {
			return nil
		}
	}
}

func readLine(line string, event func(time.Time, []string) error) error {
	fields := strings.FieldsFunc(line, func(c rune) bool { return c == ' ' || c == '\t' })
	switch {
	case strings.Contains(line, "\x00"):
		return errors.New("found a NUL byte; the log must be UTF-8 text")
	case strings.Contains(line, "\r"):
		return errors.New("found a carriage return inside the line; lines must end in LF or CRLF")
	case len(fields) == 0 || fields[0][0] == '#':
		return nil
	case !utf8.ValidString(line):
		return errors.New("the line is not valid UTF-8")
	}
	now, err := parseTime(fields[0])
	if err != nil {
		return err
	}
	return event(now, fields[1:])
}

var timeForm = regexp.MustCompile(`^\d+(\.\d{1,9})?$`)

func parseTime(text string) (time.Time, error) {
	since1970, err := time.ParseDuration(text + "s")
	if err != nil || !timeForm.MatchString(text) {
		return time.Time{}, fmt.Errorf("the time %q is not seconds since 1970, before the year 2262, with up to nine decimals", text)
	}
	return time.Unix(0, int64(since1970)), nil
}

func parseNanoseconds(text string) (time.Duration, error) {
	nanos, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number of nanoseconds below 2^63", text)
	}
	return time.Duration(nanos), nil
}

func parseAmount(field string) (name string, amount float64, err error) {
	sign := strings.LastIndexByte(field, '=')
	if sign < 0 {
		return "", 0, fmt.Errorf("%q is not TYPE=AMOUNT", field)
	}
	name, text := field[:sign], field[sign+1:]
	amount, err = strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) || strings.Trim(text, "0123456789+-.eE") != "" {
		return "", 0, fmt.Errorf("the amount %q of %s is not a decimal number", text, name)
	}
	return name, amount, nil
}
