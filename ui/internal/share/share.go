// Package share holds a project's agents against each other: each should offer the same skills to its model.
package share

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Gap is a skill of the project that some of its agents do not offer.
type Gap struct {
	loader.Finding
	// Members are the indexes of the snapshots that it is about.
	Members []int

	skill *skill
	// offering, hiding and lacking divide the agents that the skill is meant for, as indexes.
	offering, hiding, lacking []int
}

// Project is the skills of one project, as each of its agents has them.
type Project struct {
	Gaps []*Gap
	// Disputed counts the skills that one agent offers and another does not, also for a fault in the file.
	Disputed int
	// Unread names where the search for skills stopped short.
	Unread []string

	setup   *project.Setup
	members []*loader.Snapshot
	root    string
	skills  []*skill
	// byFile has each skill by its real path, and byName by each name that it goes by.
	byFile, byName map[string]*skill
	folders        map[place][]string
	// tried has what an agent makes of a folder of skills that it does not read from here, and which
	// folders git ignores.
	tried struct {
		sync.Mutex
		in      map[place]*loader.Snapshot
		ignored map[string]bool
	}
}

// Compare takes a snapshot for each of the set-up's agents.
func Compare(ctx context.Context, setup *project.Setup, members []*loader.Snapshot) *Project {
	p := &Project{
		setup: setup, members: members, root: setup.Root(),
		byFile: map[string]*skill{}, byName: map[string]*skill{}, folders: map[place][]string{},
	}
	p.tried.in, p.tried.ignored = map[place]*loader.Snapshot{}, map[string]bool{}
	findsFolders := slices.ContainsFunc(members, func(s *loader.Snapshot) bool { return s.Agent.HasFolders() })
	if p.hasOwnFolders() && (!findsFolders || p.root == hostpath.Real(setup.Machine.Home)) {
		return p
	}
	for i := range members {
		p.addLoaded(i)
	}
	if p.hasOwnFolders() {
		p.addUnread(ctx)
	}
	for _, s := range p.skills {
		p.judge(ctx, s)
	}
	p.leaveOutIgnored(ctx)
	return p
}

// hasOwnFolders is false where all agents are given the same sources, which leaves nothing to link.
func (p *Project) hasOwnFolders() bool { return p.setup.Found.FollowsAgent() }

// leaveOutIgnored takes a skill that git ignores for a personal one.
func (p *Project) leaveOutIgnored(ctx context.Context) {
	var files []string
	for _, gap := range p.Gaps {
		files = append(files, gap.skill.file)
	}
	if files == nil {
		return
	}
	ignored := git.Ignored(ctx, p.root, files)
	slices.Sort(ignored)
	p.Gaps = slices.DeleteFunc(p.Gaps, func(gap *Gap) bool {
		_, isIgnored := slices.BinarySearch(ignored, gap.skill.file)
		if isIgnored && gap.offering != nil {
			p.Disputed--
		}
		return isIgnored
	})
}

func (p *Project) judge(ctx context.Context, s *skill) {
	gap, rejecting := &Gap{skill: s}, 0
	for i, member := range p.members {
		if !p.setup.Settings.IsMeantFor(s.folder(), member.Agent.Name) || p.hasOwnFolders() &&
			!member.Agent.HasFolders() {
			continue
		}
		isFound := s.copies[i] != nil && (!s.isAtRoot || !s.copies[i].inPackage) || p.findsItThere(ctx, i, s)
		if isFound && s.copies[i] == nil {
			if c := p.try(ctx, i, s); c != nil {
				s.copies[i] = &held{c, true}
			}
		}
		switch c := s.copies[i]; {
		case p.isLoadedElsewhere(member, s), isFound && c == nil:
			gap.offering = append(gap.offering, i)
		case !isFound:
			gap.lacking = append(gap.lacking, i)
		case c.Status == loader.Dropped, c.Restriction().ByDefault && c.Outcome() == loader.Hidden:
			rejecting++ // which has a finding of its own
		case p.isHiddenByProject(c.Copy):
			gap.hiding = append(gap.hiding, i)
		default:
			gap.offering = append(gap.offering, i)
		}
	}
	if gap.offering != nil && len(gap.hiding)+len(gap.lacking)+rejecting > 0 {
		p.Disputed++
	}
	switch {
	case !p.hasOwnFolders():
		return
	case gap.offering != nil && gap.hiding != nil:
		p.wordHidden(gap)
	case gap.offering != nil && gap.lacking != nil, gap.lacking != nil && !s.isLoaded &&
		p.setup.Settings.Profiles == nil: // else another profile may have it
		p.wordLacking(gap)
	default:
		return
	}
	p.Gaps = append(p.Gaps, gap)
}

// trial is the folder that a skill lies in, as an agent would load it.
func (p *Project) trial(ctx context.Context, member int, s *skill) *loader.Snapshot {
	p.tried.Lock()
	defer p.tried.Unlock()
	at := place{member, path.Dir(path.Dir(s.file))}
	if p.tried.in[at] == nil {
		library := p.members[member].Library()
		library.Sources, library.VerdictsOnly, library.NoChecksums = []loader.Source{{Path: at.dir}}, false, false
		p.tried.in[at] = loader.Load(ctx, library)
	}
	return p.tried.in[at]
}

// try gives a skill as an agent would have it, or nil.
func (p *Project) try(ctx context.Context, member int, s *skill) *loader.Copy {
	snapshot := p.trial(ctx, member, s)
	for i := range snapshot.Copies {
		if snapshot.Copies[i].RealPath() == s.file {
			return &snapshot.Copies[i]
		}
	}
	return nil
}

// isLoadedElsewhere is true of a skill that no agent has in the project's folders, and that this one has all the same.
func (p *Project) isLoadedElsewhere(member *loader.Snapshot, s *skill) bool {
	if s.isLoaded {
		return false
	}
	return slices.ContainsFunc(member.Copies, func(c loader.Copy) bool { return c.RealPath() == s.file })
}

// isHiddenByProject leaves out what only this user or this machine does, since a colleague or CI would not see that.
func (p *Project) isHiddenByProject(c *loader.Copy) bool {
	r := c.Restriction()
	isShared := r.Path == c.Path || p.holds(r.Path) && !strings.Contains(path.Base(r.Path), ".local.")
	return r.Outcome == loader.Hidden && !r.OverBudget && (isShared || !p.hasOwnFolders())
}

func (p *Project) names(members []int) string {
	var names []string
	for _, i := range members {
		names = append(names, p.members[i].Agent.Title)
	}
	return text.List(names)
}

func (p *Project) newFinding(rule rules.Rule, isWarning bool, s *skill) loader.Finding {
	f := loader.Finding{Rule: rule, Severity: rules.Note, Path: s.file}
	if isWarning {
		f.Severity = rules.Warning
	}
	return f
}

func (p *Project) wordHidden(gap *Gap) {
	s, first := gap.skill, p.members[gap.offering[0]].Agent
	gap.Finding, gap.Members = p.newFinding(rules.NotShared, !p.setup.Choice.IsPicked, s), gap.offering
	gap.Message = fmt.Sprintf("%s is kept from the model by %s, and offered to it by %s: %s", s.quoted(),
		p.names(gap.hiding), p.names(gap.offering), s.copies[gap.hiding[0]].Restriction().Message)
	gap.Fix = "Keep it from the model of " + first.Title + " too. " +
		first.Sharing.Hide(s.copies.nameFor(gap.offering[0], s))
}

func (p *Project) wordLacking(gap *Gap) {
	s := gap.skill
	gap.Finding, gap.Members = p.newFinding(rules.NotShared, !p.setup.Choice.IsPicked, s), gap.lacking
	gap.Message = fmt.Sprintf("%s is offered to the model by %s, and is in no folder that is read by %s", s.quoted(),
		p.names(gap.offering), p.names(gap.lacking))
	if gap.offering == nil {
		// To name one agent says nothing of the others that the project may have.
		gap.Finding = p.newFinding(rules.Uncovered, p.setup.Choice.IsPicked || p.setup.Settings.ListsAgents, s)
		gap.Message = fmt.Sprintf("%s is in no folder that is read by %s", s.quoted(), p.names(gap.lacking))
	}
	lines := []string{"Link it, as skillscope fix does, or name it under only-for in " + config.FileName + ":"}
	if p.Guess(gap) != nil {
		lines[0] = "Link it, with f in the explorer or by hand:"
	}
	for _, link := range p.linksFor(gap) {
		from, _ := filepath.Rel(hostpath.Real(p.setup.Machine.Dir), link.Path) // both are absolute
		from = filepath.ToSlash(from)
		lines = append(lines, fmt.Sprintf("mkdir -p %s && ln -s %s %s",
			text.ShellWord(path.Dir(from)), text.ShellWord(link.LinkTo), text.ShellWord(from)))
	}
	gap.Fix = strings.Join(lines, "\n")
}

// FindingsOf gives those that are about one of the snapshots.
func (p *Project) FindingsOf(member int) (findings []loader.Finding) {
	for _, gap := range p.Gaps {
		if slices.Contains(gap.Members, member) {
			findings = append(findings, gap.Finding)
		}
	}
	return findings
}
