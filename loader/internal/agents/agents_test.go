package agents_test

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/prompt"
)

func TestEachAgentHasEveryPart(t *testing.T) {
	files := backend.NewMemory(map[string]string{"/l/pdf/SKILL.md": agenttest.Skill("pdf", "Fills forms.")})
	for _, agent := range loader.Agents() {
		signs, from, layout := agent.Signs, agent.Distribution, agent.Layout
		// The specification is no program that a project uses, and a modelled agent sends nothing that we could read.
		isProgram, isModelled := !agent.Listing.Fixed, agent.Trust == loader.Modelled
		for part, lacks := range map[string]bool{
			"signs":          isProgram && len(signs.Python)+len(signs.Node)+len(signs.Skills) == 0,
			"own paths":      agent.HasFolders() && (signs.Skills == nil || signs.Project == nil || signs.Home == nil),
			"a distribution": isProgram && len(from.Packages)+len(from.Programs) == 0,
			"a way to share": agent.HasFolders() && agent.Sharing.Hide == nil,
			"a command":      agent.HasFolders() && from.Programs == nil,
			"a layout":       !isModelled && (layout.Format == "" || layout.Find == nil || layout.Entry == nil || layout.End == nil),
		} {
			if lacks {
				t.Fatalf("%s lacks %s", agent.Name, part)
			}
		}
		library := loader.Library{Backend: files, Agent: agent, Sources: []loader.Source{{Path: "/l"}}}
		text := prompt.Render(loader.Load(t.Context(), library), prompt.Wording{}).Text
		if !isModelled && !strings.Contains(strings.Join(layout.Entry.FindStringSubmatch(text), ""), "pdf") {
			t.Errorf("the layout of %s does not find its own entry in:\n%s", agent.Name, text)
		}
	}
}
