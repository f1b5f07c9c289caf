package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A header is what C headers declare, in their order.
type header struct {
	constants []constant
	structs   []structure
	functions []function
	// The Go type of each C type that has one. Callbacks have none.
	goTypes map[string]string
}

type constant struct{ name, value string }

// A structure without fields is opaque.
type structure struct {
	name   string
	fields []variable
}

type function struct {
	variable   // its name and its result
	parameters []variable
}

// A variable is a declaration such as `const char *data` or `char message[256]`.
type variable struct {
	name, base string
	pointers   int
	length     string // of an array
}

var (
	noise         = regexp.MustCompile(`//.*|\bconst\b|static inline`)
	constantForm  = regexp.MustCompile(`(?m)^#define SCHEDM_(\w+) (.+)$`)
	aliasForm     = regexp.MustCompile(`(?m)^typedef (\w+) (\w+);`)
	opaqueForm    = regexp.MustCompile(`(?m)^typedef struct \w+ (\w+);`)
	structureForm = regexp.MustCompile(`(?m)^typedef struct \{([^}]*)\} (\w+);`)
	functionForm  = regexp.MustCompile(`(?m)^ ?(\w+ \**schedm\w+)\(([^)]*)\)`)
	variableForm  = regexp.MustCompile(`^(\w+)\s([*\s]*)(\w+)(?:\[(?:SCHEDM_)?(\w+)\])?$`)
)

func parseHeader(text string) header {
	text = noise.ReplaceAllString(text, "")
	h := header{goTypes: map[string]string{
		"char": "byte", "bool": "bool", "double": "float64", "size_t": "int", "uintptr_t": "uintptr",
		"uint8_t": "uint8", "uint16_t": "uint16", "uint32_t": "uint32", "uint64_t": "uint64", "int32_t": "int32", "int64_t": "int64",
	}}
	for _, match := range constantForm.FindAllStringSubmatch(text, -1) {
		h.constants = append(h.constants, constant{match[1], match[2]})
	}
	for _, match := range aliasForm.FindAllStringSubmatch(text, -1) {
		h.goTypes[match[2]] = h.goTypes[match[1]]
	}
	for _, match := range opaqueForm.FindAllStringSubmatch(text, -1) {
		h.structs = append(h.structs, structure{name: match[1]})
	}
	for _, match := range structureForm.FindAllStringSubmatch(text, -1) {
		h.structs = append(h.structs, structure{match[2], parseVariables(match[1], ";")})
	}
	for _, s := range h.structs {
		h.goTypes[s.name] = goName(strings.TrimSuffix(s.name, "_t"))
	}
	for _, match := range functionForm.FindAllStringSubmatch(text, -1) {
		if f := (function{parseVariables(match[1], ",")[0], parseVariables(match[2], ",")}); f.name != "schedm_str" {
			h.functions = append(h.functions, f)
		}
	}
	return h
}

func (h header) constant(name string) string {
	return h.constants[slices.IndexFunc(h.constants, func(c constant) bool { return c.name == name })].value
}

func parseVariables(list, separator string) (variables []variable) {
	for text := range strings.SplitSeq(list, separator) {
		if text = strings.TrimSpace(text); text == "" || text == "void" {
			continue
		}
		match := variableForm.FindStringSubmatch(text)
		if match == nil {
			panic(fmt.Sprintf("the declaration %q has an unknown form", text))
		}
		variables = append(variables, variable{match[3], match[1], strings.Count(match[2], "*"), match[4]})
	}
	return variables
}

// goName turns schedm_report_task into ReportTask, and the shim's schedmgo_task into ShimTask.
func goName(name string) string {
	name = strings.TrimPrefix(strings.Replace(name, "schedmgo_", "shim_", 1), "schedm_")
	var camel strings.Builder
	for word := range strings.SplitSeq(name, "_") {
		camel.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return camel.String()
}
