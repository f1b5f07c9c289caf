package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var secondsForm = regexp.MustCompile(`^-?\d+(\.\d{1,9})?$`)

func parseSeconds(key, text string) (*time.Duration, error) {
	seconds, err := time.ParseDuration(text + "s")
	if err != nil || !secondsForm.MatchString(text) {
		return nil, fmt.Errorf("%s %q is not seconds with up to nine decimals", key, text)
	}
	return &seconds, nil
}

func parseTime(text string) (time.Time, error) {
	since1970, err := parseSeconds("the time", text)
	if err != nil || text[0] == '-' {
		return time.Time{}, fmt.Errorf("the time %q is not seconds since 1970, before the year 2262, with up to nine decimals", text)
	}
	return time.Unix(0, int64(*since1970)), nil
}

func parseNanoseconds(text string) (time.Duration, error) {
	nanos, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number of nanoseconds below 2^63", text)
	}
	return time.Duration(nanos), nil
}

func parseCount(key, text string) (int, error) {
	count, err := strconv.ParseUint(text, 10, 63)
	if err != nil || count == 0 {
		return 0, fmt.Errorf("%s %q is not a whole number from 1 to below 2^63", key, text)
	}
	return int(count), nil
}

// parseChoice gives the meaning of one of the words, which are separated by |.
func parseChoice[T any](text, words string, meanings ...T) (meaning T, _ error) {
	index := slices.Index(strings.Split(words, "|"), text)
	if index < 0 {
		return meaning, fmt.Errorf("%q is not %s", text, words)
	}
	return meanings[index], nil
}

func parseYes(text string) (bool, error) { return parseChoice(text, "yes|no", true, false) }

func splitFields(fields []string) (amounts, keys []string) {
	for _, field := range fields {
		if strings.Contains(field, "=") {
			amounts = append(amounts, field)
		} else {
			keys = append(keys, field)
		}
	}
	return amounts, keys
}

// parseKeys passes on each KEY:VALUE. The complaint says what a field of another form is.
func parseKeys(fields []string, complaint string, take func(key, value string) error) error {
	var seen []string
	for _, field := range fields {
		key, value, _ := strings.Cut(field, ":")
		if key == "" || value == "" || strings.Contains(field, "=") {
			return fmt.Errorf("%q is %s", field, complaint)
		}
		if slices.Contains(seen, key) {
			return fmt.Errorf("the key %q is given twice", key)
		}
		seen = append(seen, key)
		if err := take(key, value); err != nil {
			return err
		}
	}
	return nil
}

func cutType(field string) (name, rest string, _ error) {
	sign := strings.LastIndexByte(field, '=')
	if sign <= 0 {
		return "", "", fmt.Errorf("%q is not TYPE=AMOUNT", field)
	}
	return field[:sign], field[sign+1:], nil
}

func parseDecimal(name, text string) (float64, error) {
	amount, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) || text != "+Inf" && strings.Trim(text, "0123456789+-.eE") != "" {
		return 0, fmt.Errorf("the amount %q of %s is not a decimal number", text, name)
	}
	return amount, nil
}

func parseAmount(field string) (name string, amount float64, err error) {
	name, text, err := cutType(field)
	if err == nil {
		amount, err = parseDecimal(name, text)
	}
	return name, amount, err
}

func parseNodeAmounts(field string) (name string, free, capacity float64, err error) {
	name, text, err := cutType(field)
	if err != nil {
		return "", 0, 0, err
	}
	freeText, capacityText, found := strings.Cut(text, "/")
	if !found {
		return "", 0, 0, fmt.Errorf("the amount %q of %s is not FREE/CAPACITY", text, name)
	}
	if free, err = parseDecimal(name, freeText); err == nil {
		capacity, err = parseDecimal(name, capacityText)
	}
	return name, free, capacity, err
}
