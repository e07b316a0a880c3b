package inventory

import (
	"regexp"
	"strings"
)

var (
	readByCall = regexp.MustCompile(`(?:\b(?:environ(?:\.(?:get|pop|setdefault))?|[Gg]etenv|LookupEnv|` +
		`ENV(?:\.fetch)?|` +
		`env::var|GetEnvironmentVariable|env\.get|process\.env(?:\?\.)?)\s*[(\[{]\s*(?:key\s*=\s*)?["'` + "`" + `]|` +
		`\b(?:process|meta|Bun)\.env\??\.|\$[Ee]nv:|\bprintenv )([A-Za-z_]\w*)|` +
		`["']([A-Za-z_]\w*)["'] (?:not )?in (?:os\.environ|process\.env)`)
	takesApart = regexp.MustCompile(`\}\s*(?::[^=]*)?=\s*(?:process|Bun|import\.meta)\.env\b\s*(?:[^.\[?\s]|$)`)
	takenName  = regexp.MustCompile(`[{,]\s*([A-Za-z_]\w*)`)
	// A name in lower case is usually the script's own, unless it is that of a proxy or a secret.
	expanded = regexp.MustCompile(`\$\{?([A-Z][A-Z0-9_]+|[a-z_]+_(?:proxy|key|token|secret|password))\b`)
	// throughAlias is env.NAME, after a program has imported or copied its environment under that name.
	throughAlias = regexp.MustCompile(`(?:^|[^.\w])env(?:\.|\[["'])([A-Z][A-Z0-9_]+)\b`)
	assigned     = regexp.MustCompile(`^\s*(?:local |readonly )?(\w+)=`)
)

// variables reads one line. The text around it is there for a call or a pattern that spans lines.
func (s *scanner) variables(line, earlier, later string, number int) {
	if containsAny(line, []string{"env", "Env", "ENV"}) {
		s.readByProgram(line, earlier, later, number)
	}
	if !s.expands && !strings.Contains(line, "expandvars") {
		return
	}
	if strings.Contains(line, "$") {
		for _, match := range expanded.FindAllStringSubmatch(line, maxFactsInFile) {
			if match[1] != "ARGUMENTS" {
				s.add(Variable, match[1], "", number)
			}
		}
	}
	// What the file has set by itself is no longer the environment's.
	if strings.Contains(line, "=") {
		if match := assigned.FindStringSubmatch(line); match != nil {
			s.seen[Fact{Kind: Variable, Value: match[1], File: s.file}] = true
		}
	}
}

func (s *scanner) readByProgram(line, earlier, later string, number int) {
	const reach = 1000
	call := line
	if end := strings.TrimSpace(line); strings.HasSuffix(end, "(") || strings.HasSuffix(end, "[") {
		next, _, _ := strings.Cut(later[:min(len(later), reach)], "\n")
		call += next
	}
	for _, match := range readByCall.FindAllStringSubmatch(call, maxFactsInFile) {
		s.add(Variable, match[1]+match[2], "", number)
	}
	for _, match := range throughAlias.FindAllStringSubmatch(line, maxFactsInFile) {
		s.add(Variable, match[1], "", number)
	}
	for _, at := range takesApart.FindAllStringIndex(line, maxFactsInFile) {
		pattern := earlier[max(len(earlier)-reach, 0):] + line[max(at[0]-reach, 0):at[0]]
		for _, match := range takenName.FindAllStringSubmatch(pattern[max(strings.LastIndexByte(pattern, '{'), 0):],
			-1) {
			s.add(Variable, match[1], "", number)
		}
	}
}
