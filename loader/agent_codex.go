package loader

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/rules"
)

func codex() family {
	return family{"codex", []string{""}, func(version) Agent {
		return Agent{
			Trust: Modelled,
			Caveat: "from its source at several commits; its default, bundled and /etc folders, its root marker, " +
				"linked files and the fate of a BOM are assumed",
			Listing: Listing{
				Entry:    []string{"- {name}: {description} (file: {path})"},
				Template: "## Skills\n\n{skills_list}", HasWhenEmpty: true, Separator: "\n\n",
				Budget:     8000,
				OverBudget: "descriptions are shortened evenly, then skills are left out; the real budget is 2% of the context window",
			},
			search: search{depth: 6, ownFile: ownFileToo, fileNames: []string{skillFile}, skipsHidden: true,
				compare: codePointOrder, paths: resolved, sideFile: "agents/openai.yaml", readSideFile: codexPolicy},
			reading: reading{isSpace: unicode.IsSpace, fence: lineFence, dialect: header.Standard(),
				forgives: []header.SlipKind{header.UnquotedColon, header.LeadingBracketOrSign},
				keys:     specKeys(), values: codexValues},
			folders: codexFolders, label: deepagentsLabel, keepsAll: true, listsByScope: true,
		}
	}}
}

func codexValues(t *trial) {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	t.skill.Name = cmp.Or(oneLine(t.text("name")), t.skill.folder)
	t.skill.Description = t.cut("description", oneLine(t.required("description")), maxDescription)
	t.skill.Metadata = t.metadata()
	if n := utf8.RuneCountInString(t.skill.Name); n > maxNameLength {
		t.drop(t.atKey(rules.NameFormat, "name", fmt.Sprintf("the name has %d characters, and the limit is %d", n, maxNameLength), "Shorten it."))
	}
}

func codexPolicy(skill *Skill, data []byte) {
	policy, _ := header.Standard().Parse(string(data))
	if allow := policy.Get("policy").Get("allow_implicit_invocation"); allow != nil {
		skill.Hidden = allow.Text == "false"
	}
}

func codexFolders(env Environment) []Source {
	// The listing runs bundled, admin, project, user.
	const bundled, admin, project, user = 1, 2, 3, 4
	var sources []Source
	add := func(scope int, more ...Source) {
		for _, source := range more {
			source.scope = scope
			sources = append(sources, source)
		}
	}
	home := cmp.Or(env.Getenv("CODEX_HOME"), filepath.Join(env.Home, ".codex"))
	add(project, env.fromRootDown("Project Codex", ".codex")...)
	add(user, conventional("User Codex", home, "skills"), conventional("User Agents", env.Home, ".agents", "skills"))
	add(bundled, existing(conventional("Bundled", home, "skills", ".system"))...)
	add(admin, existing(conventional("Admin", "/etc/codex/skills"))...)
	add(project, env.fromRootDown("Project Agents", ".agents")...)
	return distinct(sources)
}
