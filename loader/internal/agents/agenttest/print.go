package agenttest

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/skillscope/skillscope/loader"
)

// Output collects the lines of a case.
type Output []string

// Add writes "subject = value", unless the value is empty.
func (o *Output) Add(subject string, value any) {
	if text := Print(value); text != "" {
		*o = append(*o, subject+" = "+text)
	}
}

// Print writes a value on one line, with each exported field that is not empty. An empty value gives "".
// A copy is written as its path.
func Print(value any) string { return printValue(reflect.ValueOf(value)) }

func printValue(v reflect.Value) string {
	if !v.IsValid() || v.IsZero() {
		return ""
	}
	switch known := v.Interface().(type) {
	case *loader.Copy:
		return known.Path
	case loader.Agent:
		return known.Name
	case time.Time:
		return known.UTC().Format("01-02T15:04:05")
	case error:
		return strconv.Quote(known.Error())
	case []byte:
		return strconv.Quote(string(known))
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return printValue(v.Elem())
	case reflect.Func:
		return ""
	case reflect.String:
		needsQuotes := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) || r == unicode.ReplacementChar }
		if strings.ContainsFunc(v.String(), needsQuotes) {
			return quote(v.String())
		}
		return v.String()
	case reflect.Float32, reflect.Float64:
		return fmt.Sprintf("%.3f", v.Float())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, printItem(v.Index(i)))
		}
		return enclose("[", parts, "]")
	case reflect.Map:
		for key, value := range v.Seq2() {
			parts = append(parts, printItem(key)+":"+printItem(value))
		}
		slices.Sort(parts)
		return enclose("{", parts, "}")
	case reflect.Struct:
		return enclose("{", printFields(v), "}")
	}
	return fmt.Sprint(v.Interface())
}

// quote leaves double quotes as they are, since most messages hold some.
func quote(text string) string {
	quoted := strconv.Quote(text)
	return "‹" + strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`) + "›"
}

func printItem(v reflect.Value) string {
	if text := printValue(v); text != "" {
		return text
	}
	return "_"
}

func printFields(v reflect.Value) (parts []string) {
	for field, value := range v.Fields() {
		if !field.IsExported() {
			continue
		}
		switch text := printValue(value); {
		case text == "":
		case field.Anonymous && value.Kind() == reflect.Struct:
			parts = append(parts, printFields(value)...)
		case value.Kind() == reflect.Bool:
			parts = append(parts, field.Name)
		default:
			parts = append(parts, field.Name+":"+text)
		}
	}
	return parts
}

func enclose(opening string, parts []string, closing string) string {
	if parts == nil {
		return ""
	}
	return opening + strings.Join(parts, " ") + closing
}

// shorten writes a long run of one character as a repetition. Of a line that is still too long to read, it replaces
// the middle with its length and checksum, so that the comparison stays exact.
func shorten(line string) string {
	const longRun, longest, kept = 20, 700, 160
	var out []rune
	for rest := []rune(line); len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0] {
			n++
		}
		if n < longRun {
			out = append(out, rest[:n]...)
		} else {
			out = append(out, []rune(fmt.Sprintf("{%d*%c*}", n, rest[0]))...)
		}
		rest = rest[n:]
	}
	if len(out) <= longest {
		return string(out)
	}
	middle := string(out[kept : len(out)-kept])
	return fmt.Sprintf("%s…(%d bytes, crc %08x)…%s", string(out[:kept]), len(middle),
		crc32.ChecksumIEEE([]byte(middle)), string(out[len(out)-kept:]))
}

// fewer does the same for an output of too many lines.
func fewer(lines []string) []string {
	const most, kept = 44, 4
	if len(lines) <= most {
		return lines
	}
	middle := lines[kept : len(lines)-kept]
	sum := crc32.ChecksumIEEE([]byte(strings.Join(middle, "\n")))
	summary := fmt.Sprintf("\t…(%d lines, crc %08x)", len(middle), sum)
	return slices.Concat(lines[:kept], []string{summary}, lines[len(lines)-kept:])
}

// Fields prints a line for each field of a struct that is not empty.
func Fields(pointer any) []string {
	var out Output
	for field, value := range reflect.ValueOf(pointer).Elem().Fields() {
		if field.IsExported() {
			out.Add(field.Name, value.Interface())
		}
	}
	return out
}
