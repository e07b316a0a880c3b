package ui

import (
	"cmp"
	"context"
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/check"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
	"github.com/skillscope/skillscope/ui/internal/share"
)

// coverProject adds to the snapshot what only the project's other agents find, and the skills that they do not share.
func (p *prepared) coverProject(ctx context.Context, setup *project.Setup) {
	isOutsider := !slices.Contains(setup.Choice.Project, setup.Choice.Name)
	if isOutsider || setup.Found.IsSubagent() {
		return
	}
	peers, err := setup.Peers(ctx)
	snapshots := []*loader.Snapshot{p.Snapshot}
	runs := []check.Run{{Snapshot: p.Snapshot, Identify: setup.Identify}}
	for _, peer := range peers {
		library := peer.Library
		library.NoChecksums = true
		snapshots = append(snapshots, loader.Load(ctx, library))
		runs = append(runs, check.Run{Snapshot: snapshots[len(snapshots)-1], Identify: peer.Identify})
		peer.Close()
	}
	var findings []loader.Finding
	var unread []string
	if err != nil {
		unread = []string{"the project's other agents (" + err.Error() + ")"}
	}
	if len(runs) > 1 {
		for _, problem := range check.Judge(runs...).Problems {
			if f := *problem.Finding; problem.Run > 0 {
				f.Message += " (" + detect.Titles(problem.Agents...) + ")"
				findings = append(findings, f)
			}
		}
	}
	if setup.Found.FollowsAgent() && err == nil {
		p.project = share.Compare(ctx, setup, snapshots)
		unread, p.gaps = p.project.Unread, map[loader.Finding]*share.Gap{}
		for _, gap := range p.project.Gaps {
			findings, p.gaps[gap.Finding] = append(findings, gap.Finding), gap
		}
	}
	p.Snapshot = p.With(findings, unread...)
}

// showAgent opens the project as another agent has it.
func (s *session) showAgent(name string) {
	wanted := s.lib.wanted
	wanted.agent = name
	if s.lib.setup.Found.Variant != "" {
		wanted.profile = s.lib.setup.Settings.Profile
	}
	s.lib.reopen(wanted, true)
}

func (s *session) projectAgentKey() binding {
	return binding{
		topic: choosing, keys: []string{">", "<"}, label: "< >", hint: "next agent",
		help: "go to the project's previous, next agent",
		when: func() bool { return len(s.lib.setup.Choice.Project) > 1 },
		why:  "this project has one agent; a picks another",
		do: byDirection(func(step int) {
			names := s.lib.setup.Choice.Project
			at := slices.Index(names, cmp.Or(s.lib.wanted.agent, s.lib.setup.Choice.Name))
			s.showAgent(names[(at+step+len(names))%len(names)])
		}),
	}
}

// showProfile keeps the agent for a profile that is the agent's own. One of the configuration has its own agent.
func (s *session) showProfile(name string) {
	wanted := choices{profile: name}
	if !slices.Contains(s.lib.setup.Settings.ProfileNames(), name) {
		wanted.agent = s.lib.wanted.agent
	}
	s.lib.reopen(wanted, true)
}
