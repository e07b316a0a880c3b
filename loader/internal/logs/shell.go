package logs

import (
	"path/filepath"
	"regexp"
	"strings"
)

var (
	// readCommand ends at a redirection, after which a path is written and not read.
	readCommand = regexp.MustCompile(`(?:^|[\s;&|("'` + "`" +
		`])(?:cat|sed|head|tail|nl|less|more|bat|type|Get-Content) (?:< ?)?[^|;&<>\n]*`)
	// wordyCommand is one whose quoted arguments are only text, such as a commit's message.
	wordyCommand = regexp.MustCompile(`(?:^|[;&|\n]) *(?:echo|printf|git|gh|grep|rg) ` +
		`(?:[^;&|"'\n]|"(?:\\.|[^"\\])*"|'[^']*')*`)
	changeOfFolder = regexp.MustCompile(`\bcd +(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))`)
	pathInText     = regexp.MustCompile(`"([^"]*SKILL\.md)"|'([^']*SKILL\.md)'|((?:\\ |[^\s"'])*SKILL\.md)\b`)
)

// filesRead finds the skills that a shell command prints.
func filesRead(command string) (paths []string) {
	if !strings.Contains(command, SkillFile) {
		return nil
	}
	command = withoutHereDocuments(command)
	command = wordyCommand.ReplaceAllStringFunc(command, func(words string) string {
		if strings.Contains(words, "$(") { // which runs a command of its own
			return words
		}
		return ";"
	})
	command = strings.NewReplacer("$HOME/", "~/", "${HOME}/", "~/", "$PWD/", "./", "${PWD}/", "./").Replace(command)
	dir, passed := "", 0
	below := func(path string) string {
		path = strings.ReplaceAll(path, `\ `, " ")
		if strings.HasPrefix(path, "~/") || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	for _, at := range readCommand.FindAllStringIndex(command, -1) {
		for _, found := range changeOfFolder.FindAllStringSubmatch(command[passed:at[0]], -1) {
			dir = below(found[1] + found[2] + found[3])
		}
		words := command[at[0]:at[1]]
		passed = at[1]
		if strings.Contains(words, "sed -i") {
			continue
		}
		for _, found := range pathInText.FindAllStringSubmatch(words[1:], -1) {
			paths = append(paths, below(found[1]+found[2]+found[3]))
		}
	}
	return paths
}

var hereDocument = regexp.MustCompile(`(?:^|[^<])<<-? *["'\\]?(\w+)`)

// withoutHereDocuments leaves out the lines that are text being written.
func withoutHereDocuments(command string) string {
	var kept strings.Builder
	end := ""
	for line := range strings.Lines(command) {
		if end != "" {
			if strings.TrimSpace(line) == end {
				end = ""
			}
			continue
		}
		kept.WriteString(line)
		if found := hereDocument.FindStringSubmatch(line); found != nil {
			end = found[1]
		}
	}
	return kept.String()
}
