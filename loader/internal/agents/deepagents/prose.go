package deepagents

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/install"
)

const javaScriptMarker = "const SKILLS_SYSTEM_PROMPT = "

var (
	pythonProse = install.ProseReader{
		Files: []string{"deepagents/middleware/skills.py"}, Marker: "SKILLS_SYSTEM_PROMPT", Read: readPython,
	}
	javaScriptProse = install.ProseReader{Files: []string{"dist/*.js"}, Marker: javaScriptMarker, Read: readJavaScript}
)

func readPython(source string, hasWarnings bool) (p install.Prose, err error) {
	if len(regexp.MustCompile(`(?m)^\s*SKILLS_SYSTEM_PROMPT\s*(:[^=\n]*)?\+?=`).FindAllString(source, 2)) > 1 {
		return p, errors.New("the template is assigned more than once")
	}
	literal := func(pattern, what string) (text string) {
		if err == nil {
			text, err = install.Literal(source, pattern, what)
		}
		if err == nil {
			text, err = install.Unescape(text, false)
		}
		return text
	}
	const tripleQuoted = `"""((?:[^"\\]|\\(?s:.)|"[^"\\]|"\\(?s:.)|""[^"\\]|""\\(?s:.))*)"""`
	p.Template = literal(`(?m)^SKILLS_SYSTEM_PROMPT *(?::[^=\n]*)?= *`+tripleQuoted+` *(?:#.*)?$`, "the template")
	p.Empty = literal(`(?m)return f"([^"{}\n]*\{' or '\.join\(paths\)\}[^"{}\n]*)"$`,
		"the line for an empty library")
	p.Empty = strings.Replace(p.Empty, "{' or '.join(paths)}", "{paths}", 1)
	p.Slots = []string{install.SlotLocations, install.SlotList}
	if hasWarnings {
		p.Notice = literal(`"<skill_load_warnings>",\s*"((?:[^"\\\n]|\\.)*)",\s*"\*\*Skill Loading Warnings:\*\*",`,
			"the warnings notice")
		p.Omitted = literal(`f'([^'{}\n]*\{remaining_errors\}[^'{}\n]*(?:\{suffix\}[^'{}\n]*)?)'`,
			"the count of omitted warnings")
		p.Omitted = strings.NewReplacer("{remaining_errors}", "{count}", "{suffix}", "{s}").Replace(p.Omitted)
		p.Slots = append(p.Slots, install.SlotWarnings)
	}
	return p, err
}

func readJavaScript(source string, _ bool) (p install.Prose, err error) {
	definition := source[strings.Index(source, javaScriptMarker):]
	raw, err := install.Literal(definition, "^"+javaScriptMarker+"context"+install.TemplateLiteral+";", "the template")
	if err != nil {
		return p, err
	}
	p.Empty, err = install.Literal(source, "if \\(skills\\.length === 0\\) return "+
		"`([^`$\\\\]*\\$\\{sources\\.map\\(.*\\)\\.join\\(\" or \"\\)\\}[^`$\\\\]*)`;",
		"the line for an empty library")
	if err != nil {
		return p, err
	}
	p.Empty = p.Empty[:strings.Index(p.Empty, "${")] + "{paths}" + p.Empty[strings.LastIndex(p.Empty, ")}")+2:]
	p.Template, err = install.JavaScriptTemplate(dedent(raw), func(expression string) (string, bool) {
		if !utf8.ValidString(expression) { // it could not be a part of a pattern
			return "", false
		}
		if constant, err := install.Literal(source, `const `+regexp.QuoteMeta(expression)+` = ([\d.e]+);`,
			""); err == nil {
			expression = constant
		}
		number, err := strconv.ParseFloat(expression, 64)
		return strconv.FormatFloat(number, 'f', -1, 64), err == nil
	})
	p.Slots = []string{install.SlotLocations, install.SlotList}
	return p, err
}

// dedent removes the indentation that all lines with text share.
func dedent(text string) string {
	lines, shared := strings.Split(text, "\n"), len(text)
	for _, line := range lines {
		if bare := strings.TrimLeft(line, " \t"); bare != "" {
			shared = min(shared, len(line)-len(bare))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(shared, len(line)):]
	}
	return strings.Join(lines, "\n")
}
