package inventory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/document"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/walk"
	"github.com/skillscope/skillscope/loader/rules"
)

// Content is a file to scan.
type Content struct {
	Name       string
	Data       []byte
	Size       int64
	Executable bool
	Owner      Owner
}

// Owner says whose file it is, which decides what in it an agent acts on.
type Owner int

const (
	// OfSkill is a supporting file, and IsSkill the skill's own.
	OfSkill Owner = iota
	IsSkill
	// OfPlugin lies in a plugin, and in none of its skills.
	OfPlugin
)

const (
	maxFactsInFile = 2000
	maxValueBytes  = 500
)

// Scan finds the facts in one file. An error says what part of it may hold more.
func Scan(file Content) ([]Fact, error) {
	s := scanner{file: file.Name, seen: map[Fact]bool{}}
	kind, detail := Describe(file.Name, file.Data, file.Executable)
	if _, isPointer := walk.StandIn(file.Data).(fault.LFSPointer); isPointer {
		return nil, errors.New("it is a Git LFS pointer, and not the content")
	}
	s.isScript = kind == Script
	if s.isScript && file.Owner == OfPlugin && loadedCode.MatchString(file.Name) {
		kind = Startup
	}
	if kind != "" && file.Owner != IsSkill {
		s.facts = append(s.facts, Fact{Kind: kind, Value: file.Name, Detail: detail, File: file.Name, Size: file.Size})
		if kind == Binary {
			return s.facts, nil
		}
	}
	var err error
	text := document.Decode(file.Data)
	switch file.Owner {
	case IsSkill:
		err = s.frontmatter(document.Read(file.Data))
		s.commands(text)
	case OfPlugin:
		err = s.pluginFile(file.Data, text)
	}
	s.expands = detail == "shell" || detail == "make" || detail == "Dockerfile" || kind == "" && !isData(file.Name)
	// A README links to many hosts, and reaches none.
	if PartOf(file.Name, file.Owner) != Documentation {
		s.lines(text)
	}
	s.hidden([]byte(text))
	if len(s.facts) >= maxFactsInFile {
		err = fmt.Errorf("only its first %d facts are listed", maxFactsInFile)
	}
	return s.facts, cmp.Or(err, s.unknownError())
}

func (s *scanner) lines(text string) {
	const longestCommand = 4000
	number, start, commandEnd := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		end := start + len(line)
		s.hosts(line, text[:start], number)
		s.variables(line, text[:start], text[end:], number)
		if start >= commandEnd && containsAny(line, clientNames) {
			// A backslash continues a command on the next line.
			for commandEnd = end; strings.HasSuffix(text[:commandEnd], "\\\n") && commandEnd < len(text) &&
				commandEnd < end+longestCommand; {
				next, _, _ := strings.Cut(text[commandEnd:], "\n")
				commandEnd = min(commandEnd+len(next)+1, len(text))
			}
			s.commandHosts(text[start:commandEnd], number)
		}
		start = end
	}
}

func isData(name string) bool {
	return slices.ContainsFunc([]string{".csv", ".xsd", ".xml", ".html", ".svg", ".css", ".scss"},
		func(ext string) bool {
			return strings.HasSuffix(name, ext)
		})
}

type scanner struct {
	file  string
	facts []Fact
	seen  map[Fact]bool
	// expands is true where $NAME reads a variable, or shows a command that does.
	expands  bool
	isScript bool
	// unknown has the keys that may run something, and were not understood.
	unknown []string
	// mentions may name code that runs unasked. They may also hold secrets, so they are never shown.
	mentions []string
}

func (s *scanner) add(kind Kind, value, detail string, line int) {
	if len(value) > maxValueBytes {
		value = strings.ToValidUTF8(value[:maxValueBytes], "") + "…"
	}
	fact := Fact{Kind: kind, Value: strings.Clone(value), Detail: detail, File: s.file}
	if value != "" && !s.seen[fact] && len(s.facts) < maxFactsInFile {
		s.seen[fact] = true
		fact.Line = line
		s.facts = append(s.facts, fact)
	}
}

// onLoad matches what Claude Code runs before the model sees the skill: !`command`, and a block fenced with ```!.
var onLoad = regexp.MustCompile("(?m)(?:^|\\s)!`([^`]+)`|^\\s*```!\\s*\n((?s:.*?))\n\\s*```")

// onLoadInTOML is Gemini CLI's form, !{command}. The command may hold {{args}} and ${NAME}.
var onLoadInTOML = regexp.MustCompile(`!\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}`)

func (s *scanner) commands(text string) {
	form := onLoad
	if strings.HasSuffix(s.file, ".toml") {
		form = onLoadInTOML
	} else if !strings.Contains(text, "!`") && !strings.Contains(text, "`!") {
		return
	}
	line, countedTo := 1, 0
	for _, at := range form.FindAllStringSubmatchIndex(text, maxFactsInFile) {
		start, end := at[2], at[3]
		if start < 0 { // it is the fenced block
			start, end = at[4], at[5]
		}
		line, countedTo = line+strings.Count(text[countedTo:start], "\n"), start
		s.add(Command, text[start:end], "", line)
	}
}

func containsAny(line string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
}

func (s *scanner) hidden(text []byte) {
	line, countedTo := 1, 0
	for at := rules.NextHidden(text, 0); at >= 0 && len(s.facts) < maxFactsInFile; {
		r, _ := utf8.DecodeRune(text[at:])
		line, countedTo = line+bytes.Count(text[countedTo:at], []byte("\n")), at
		s.facts = append(s.facts, Fact{Kind: Hidden, Value: fmt.Sprintf("U+%04X", r), File: s.file, Line: line})
		lineEnd := bytes.IndexByte(text[at:], '\n')
		if lineEnd < 0 {
			return
		}
		at = rules.NextHidden(text, at+lineEnd)
	}
}
