package agenttest

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/*.cases")

// Case is one input of a file of cases.
type Case struct {
	Machine
	// Options are the fields that are neither a file nor a variable. One without a value is "true".
	Options map[string]string
	// Agent is the one to run the case under, from the option "agents".
	Agent string
}

// Has reports whether an option is set.
func (c Case) Has(option string) bool { return c.Options[option] != "" }

// Words splits an option at spaces.
func (c Case) Words(option string) []string { return strings.Fields(c.Options[option]) }

// Number reads an option as a number, which is 0 if the option is absent.
func (c Case) Number(option string) int {
	n, _ := strconv.Atoi(c.Options[option])
	return n
}

// Cases runs each case in a file, and compares the output with the indented lines below the case. With -update it
// rewrites those lines. A comment starts with "# ". A case is one line of fields, with " | " between them:
//
//	/a/file=TEXT     a file; see Machine and Machine.Backend for links and other special contents
//	/a/pdf/          a valid SKILL.md in that folder
//	/a/pdf/=FORM     a SKILL.md: "keys:" adds keys to a valid one, "body:" adds a body, "head:" gives the whole
//	                 frontmatter, and "file:" the whole file
//	FORM             short for /s/pdf/=FORM
//	$NAME=TEXT       a variable
//	option=TEXT      anything that the test reads; "agents" names those to run the case under
//
// Text may hold Go's escapes, and {3*text*} repeats a text, with its number in place of each %d.
// A line that starts with "given" sets fields for the cases below it, where the value (none) removes one. So does a
// line that starts with "base", which is a case too: those below it show only how their output differs from its own.
// Where agents differ, a line of output starts with the names of those that it holds for.
func Cases(t *testing.T, file string, run func(*testing.T, Case) []string) {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n"), "\n")
	var rewritten, shared []string
	var base map[string][]string
	for at := 0; at < len(lines); {
		line, number := lines[at], at+1
		var want []string
		for at++; at < len(lines) && strings.HasPrefix(lines[at], "\t"); at++ {
			want = append(want, lines[at])
		}
		rewritten = append(rewritten, line)
		var got []string
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "", "#":
		case "given":
			shared, base = fields(rest), nil
		case "base":
			shared, base = fields(rest), map[string][]string{}
			got = runCase(t, shared, func(t *testing.T, c Case) []string {
				base[c.Agent] = run(t, c)
				return base[c.Agent]
			})
		default:
			got = runCase(t, slices.Concat(shared, fields(line)), func(t *testing.T, c Case) []string {
				return difference(base[c.Agent], run(t, c))
			})
		}
		if !*update && !slices.Equal(got, want) {
			t.Errorf("%s:%d: %.300s\ngot:\n%s\nwant:\n%s", file, number, line,
				strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
		rewritten = append(rewritten, got...)
	}
	if *update {
		must(t, os.WriteFile(file, []byte(strings.Join(rewritten, "\n")+"\n"), 0o644))
	}
}

var (
	repetition = regexp.MustCompile(`\{(\d+)\*(.*?)\*\}`)
	escape     = regexp.MustCompile(`\\([nrt\\]|x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})`)
	skillForm  = regexp.MustCompile(`^(keys|body|head|file):`)
)

func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(written string) string {
		meant, _ := strconv.Unquote(`"` + written + `"`)
		return meant
	})
}

// fields splits a line. It writes out the repetitions last, so that no pattern has to go over a large text.
func fields(line string) []string {
	const separator = "\x00|\x00"
	plain := func(text string) string { return unescape(strings.ReplaceAll(text, " | ", separator)) }
	var out strings.Builder
	from := 0
	for _, at := range repetition.FindAllStringSubmatchIndex(line, -1) {
		out.WriteString(plain(line[from:at[0]]))
		count, _ := strconv.Atoi(line[at[2]:at[3]])
		if text := plain(line[at[4]:at[5]]); strings.Contains(text, "%d") {
			for i := range count {
				out.WriteString(strings.ReplaceAll(text, "%d", strconv.Itoa(i)))
			}
		} else {
			out.WriteString(strings.Repeat(text, count))
		}
		from = at[1]
	}
	return strings.Split(out.String()+plain(line[from:]), separator)
}

func newCase(fields []string) Case {
	c := Case{Machine: Machine{}, Options: map[string]string{}}
	for _, field := range fields {
		if skillForm.MatchString(field) {
			field = "/s/pdf/=" + field
		}
		key, value, hasValue := strings.Cut(field, "=")
		into := map[string]string(c.Machine)
		switch {
		case strings.HasSuffix(key, "/"):
			key, value = key+"SKILL.md", skillIn(key, value)
		case strings.IndexAny(key, "/$") != 0:
			into = c.Options
			if !hasValue {
				value = "true"
			}
		}
		into[key] = value
		if value == "(none)" {
			delete(into, key)
		}
	}
	return c
}

func skillIn(dir, written string) string {
	name := path.Base(dir)
	head := "---\nname: " + name + "\ndescription: Fills " + name + " forms.\n"
	switch form, text, _ := strings.Cut(written, ":"); form {
	case "":
		return head + "---\n"
	case "keys":
		return head + text + "\n---\n"
	case "body":
		return head + "---\n" + text
	case "head":
		return "---\n" + text + "\n---\n"
	case "file":
		return text
	}
	return written
}

// runCase gives each line of output once, with the agents that it holds for unless that is all of them.
func runCase(t *testing.T, fields []string, run func(*testing.T, Case) []string) (out []string) {
	type occurrence struct {
		line  string
		count int
	}
	c := newCase(fields)
	agents := strings.Split(c.Options["agents"], " ")
	var order []occurrence
	holders := map[occurrence][]string{}
	for _, agent := range agents {
		counts := map[string]int{}
		for _, line := range run(t, Case{maps.Clone(c.Machine), c.Options, agent}) {
			counts[line]++
			key := occurrence{line, counts[line]}
			if holders[key] == nil {
				order = append(order, key)
			}
			holders[key] = append(holders[key], agent)
		}
	}
	for _, key := range order {
		prefix := "\t"
		if len(holders[key]) < len(agents) {
			prefix += "[" + strings.Join(holders[key], " ") + "] "
		}
		out = append(out, prefix+shorten(key.line))
	}
	if out == nil {
		return []string{"\t(nothing)"}
	}
	return fewer(out)
}

// difference has the lines that are new, and the subject of each line that is gone with none to replace it.
// A line's subject is what stands before " = ".
func difference(base, now []string) (out []string) {
	subject := func(line string) string { return strings.SplitN(line, " = ", 2)[0] }
	left, replaced := slices.Clone(base), map[string]bool{}
	for _, line := range now {
		if at := slices.Index(left, line); at >= 0 {
			left = slices.Delete(left, at, at+1)
		} else {
			out, replaced[subject(line)] = append(out, line), true
		}
	}
	for _, line := range left {
		if !replaced[subject(line)] {
			out = append(out, fmt.Sprint("no ", subject(line)))
		}
	}
	return out
}
