package loader

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/header"
)

func gemini() family {
	return family{"gemini", []string{"0.61.0"}, func(version) Agent {
		return Agent{
			Package: Package{"npm", "@google/gemini-cli-core"},
			Listing: Listing{
				Entry: []string{"  <skill>", "    <name>{name}</name>", "    <description>{description}</description>",
					"    <location>{path}</location>", "  </skill>"},
				Template: "# Skills\n\nCall `activate_skill` with one of these names to read that skill in full.\n\n" +
					"<available_skills>\n{skills_list}\n</available_skills>",
				HasWhenEmpty: true, Separator: "\n\n",
			},
			search: search{depth: 1, ownFile: ownFileToo, fileNames: []string{skillFile}, skipsHidden: true,
				skips: func(name string) bool { return name == "node_modules" }, compare: codePointOrder, unordered: true, paths: cleaned},
			reading: reading{replacesInvalid: true, isSpace: isJavaScriptSpace, fence: geminiFence, dialect: header.JSYAML(),
				rescue: geminiLines, keys: specKeys(), values: geminiValues},
			folders: geminiFolders, label: deepagentsLabel,
		}
	}}
}

// geminiFence allows nothing after the opening fence, and anything after the closing one.
func geminiFence(data []byte) (start, end int, ok bool) {
	if !bytes.HasPrefix(data, []byte("---\n")) && !bytes.HasPrefix(data, []byte("---\r\n")) {
		return 0, 0, false
	}
	start = bytes.IndexByte(data, '\n') + 1
	length := bytes.Index(data[start:], []byte("\n---"))
	if length < 0 {
		return 0, 0, false
	}
	return start, start + len(bytes.TrimSuffix(data[start:start+length], []byte("\r"))), true
}

// geminiLines takes the two values raw, line by line.
func geminiLines(text string) *header.Value {
	found := map[string]string{}
	trim := func(line string) string { return strings.TrimFunc(line, isJavaScriptSpace) }
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		key, value, _ := strings.Cut(trim(lines[i]), ":")
		if !strings.Contains(lines[i], ":") || key != "name" && key != "description" || strings.ContainsAny(strings.TrimLeftFunc(value, isJavaScriptSpace), "\r\u2028\u2029") {
			continue
		}
		parts := []string{trim(value)}
		for key == "description" && i+1 < len(lines) && strings.IndexAny(lines[i+1], " \t") == 0 && trim(lines[i+1]) != "" {
			i++
			parts = append(parts, trim(lines[i]))
		}
		found[key] = strings.TrimPrefix(strings.Join(parts, " "), " ")
	}
	var pairs []string
	for _, key := range []string{"name", "description"} {
		if value, ok := found[key]; ok {
			pairs = append(pairs, key, value)
		}
	}
	return header.Pairs(pairs...)
}

func geminiValues(t *trial) {
	isText := func(key string) bool { v := t.fields.Get(key); return v != nil && v.Kind == header.String }
	if !isText("name") || !isText("description") {
		t.fields = geminiLines(t.header)
	}
	raw := func(key string) string {
		if !isText(key) {
			return t.required(key)
		}
		return t.fields.Get(key).Text
	}
	t.skill.Name = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:\/<>*?"|`, r) {
			return '-'
		}
		return r
	}, raw("name"))
	t.skill.Description = raw("description")
}

func geminiFolders(env Environment) []Source {
	home := cmp.Or(env.Getenv("GEMINI_CLI_HOME"), env.Home)
	return distinct([]Source{
		conventional("User Gemini", home, ".gemini", "skills"), conventional("User Agents", home, ".agents", "skills"),
		conventional("Project Gemini", env.Dir, ".gemini", "skills"), conventional("Project Agents", env.Dir, ".agents", "skills"),
	})
}
