package loader

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/header"
)

const claudeMaxDescription = 1536

func claude() family {
	return family{"claude", []string{"2.1.240"}, func(v version) Agent {
		agent := Agent{
			Trust: Modelled,
			Caveat: "from its documentation, which leaves open the listing's text, hidden folders, file-name case, " +
				"deeper nesting and the rank among parent folders",
			Listing: Listing{
				Entry:    []string{"- {name}: {description}"},
				Template: "Skills that can be invoked by name:\n\n{skills_list}", HasWhenEmpty: true, Separator: "\n\n",
				Budget:     8000,
				OverBudget: "the least-used skills lose their descriptions; the real budget is 1% of the context window",
			},
			search: search{depth: 1, fileNames: []string{skillFile}, compare: codePointOrder, paths: cleaned,
				skips: func(name string) bool { return strings.EqualFold(name, "synced") }},
			reading: reading{stripsBOM: v.from("2.1.239"), replacesInvalid: true, isSpace: isJavaScriptSpace,
				fence: lineFence, dialect: header.Standard(), keepsBroken: true, values: claudeValues,
				keys: append(specKeys(), "when_to_use", "disable-model-invocation", "user-invocable", "paths", "argument-hint",
					"arguments", "disallowed-tools", "model", "effort", "context", "agent", "background", "hooks", "shell")},
			folders: claudeFolders, label: deepagentsLabel,
		}
		if v.from("2.1.69") {
			agent.forgives = []header.SlipKind{header.UnquotedColon}
		}
		return agent
	}}
}

func claudeValues(t *trial) {
	t.skill.Name = t.skill.folder
	description := t.text("description")
	if description == "" && !t.broken {
		description = t.document().firstParagraph()
	}
	t.skill.Description = t.cut("description", strings.TrimSpace(description+" "+t.text("when_to_use")), claudeMaxDescription)
	t.optionalValues()
	if hide := t.fields.Get("disable-model-invocation"); hide != nil {
		t.skill.Hidden = hide.Text == "true"
	}
}

func claudeFolders(env Environment) []Source {
	sources := env.fromRootDown("Project Claude", ".claude")
	personal := cmp.Or(env.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(env.Home, ".claude"))
	sources = append(sources, conventional("User Claude", personal, "skills"))
	if runtime.GOOS == "linux" && env.Getenv("CLAUDE_CODE_DISABLE_POLICY_SKILLS") == "" {
		sources = append(sources, existing(conventional("Enterprise", "/etc/claude-code/.claude/skills"))...)
	}
	return distinct(sources)
}
