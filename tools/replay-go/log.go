package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"
)

var errPastTheEnd = errors.New("the event is later than --until")

// readLog passes on the time and the other fields of each event, and puts the line's number on an error.
// It stops before the first event that is later than until, unless that is zero.
func readLog(log io.Reader, until time.Time, event func(time.Time, []string) error) error {
	lines := bufio.NewReader(log)
	for number := 1; ; number++ {
		line, end := lines.ReadString('\n')
		if end != nil && end != io.EOF {
			return end
		}
		if number == 1 {
			line = strings.TrimPrefix(line, "\ufeff")
		}
		if err := readLine(strings.TrimRight(line, "\r\n"), until, event); errors.Is(err, errPastTheEnd) {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if end == io.EOF {
			return nil
		}
	}
}

func readLine(line string, until time.Time, event func(time.Time, []string) error) error {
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
	if !until.IsZero() && now.After(until) {
		return errPastTheEnd
	}
	return event(now, fields[1:])
}
