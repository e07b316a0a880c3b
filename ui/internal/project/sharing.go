package project

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Gap is a skill of the project that some of its agents do not offer.
type Gap struct {
	loader.Finding
	// about has the indexes of the agents that the finding holds for.
	about []int

	skill *skill
	// offering, hiding and lacking divide the agents that the skill is meant for, as indexes.
	offering, hiding, lacking []int
}

// Sharing finds the project's skills that one of its agents offers and another does not.
type Sharing struct {
	Gaps []*Gap

	// disputed counts the skills that one agent offers and another does not, also for a fault in the file.
	disputed int
	// unsearched names where the search for skills stopped short.
	unsearched []string

	setup   *Setup
	members []Loaded
	root    string
	skills  []*skill
	// byFile has each skill by its real path, and byName by each name that it goes by.
	byFile, byName map[string]*skill
	folders        map[place][]string
	// namesakes counts the skills by the name of their folder, and loadedFiles has each agent's real paths.
	namesakes   map[string]int
	loadedFiles []map[string]bool
	// tried has what an agent makes of a folder of skills that it does not read from here, and which
	// folders git ignores.
	tried struct {
		sync.Mutex
		in      map[place]*supposed
		ignored map[string]bool
	}
}

// Compare gives the sharing under each profile whose agents find their own folders. A sub-agent takes no part, and an
// agent that is there both with and without the repository's plugins counts as it comes first.
func Compare(ctx context.Context, all []Loaded) (profiles []*Sharing) {
	setups := setupsOf(all)
	takesPart := func(s *Setup) bool { return !s.Found.IsSubagent() && s.Found.FollowsAgent() }
	for _, indexes := range byProfile(setups, takesPart) {
		var team []Loaded
		for _, i := range indexes {
			isSameAgent := func(member Loaded) bool { return member.Name.Agent == all[i].Name.Agent }
			if !slices.ContainsFunc(team, isSameAgent) {
				team = append(team, all[i])
			}
		}
		profiles = append(profiles, compareTeam(ctx, team, setups))
	}
	return profiles
}

// Disputed counts the project's skills that one of some agents offers and another does not, for whatever reason.
func Disputed(ctx context.Context, team []Loaded) int {
	return compareTeam(ctx, team, setupsOf(team)).disputed
}

// compareTeam takes the agents of one profile, and all the set-ups that are judged with them.
func compareTeam(ctx context.Context, members []Loaded, all []*Setup) *Sharing {
	setup := members[0].Setup
	p := &Sharing{
		setup: setup, members: members, root: setup.Root(), namesakes: map[string]int{},
		byFile: map[string]*skill{}, byName: map[string]*skill{}, folders: map[place][]string{},
		loadedFiles: make([]map[string]bool, len(members)),
	}
	p.tried.in, p.tried.ignored = map[place]*supposed{}, map[string]bool{}
	findsFolders := slices.ContainsFunc(members, func(m Loaded) bool { return m.Snapshot.Agent.HasFolders() })
	if p.hasOwnFolders() && (!findsFolders || p.root == hostpath.Real(setup.Machine.Home)) {
		return p
	}
	for i := range members {
		p.addLoaded(i)
	}
	if p.hasOwnFolders() {
		p.addUnread(findUnread(ctx, all))
	}
	for _, s := range p.skills {
		if ctx.Err() != nil {
			break
		}
		p.judge(ctx, s)
	}
	p.leaveOutIgnored(ctx)
	return p
}

// hasOwnFolders is false where all agents are given the same sources, which leaves nothing to link.
func (p *Sharing) hasOwnFolders() bool { return p.setup.Found.FollowsAgent() }

// leaveOutIgnored drops the gaps of skills that git ignores. Such a skill is personal, so it need not be shared.
func (p *Sharing) leaveOutIgnored(ctx context.Context) {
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
			p.disputed--
		}
		return isIgnored
	})
}

func (p *Sharing) judge(ctx context.Context, s *skill) {
	gap, rejecting := &Gap{skill: s}, 0
	for i, member := range p.members {
		// No link in the project can give a skill to an agent that reads none of its folders.
		if !p.setup.Settings.IsMeantFor(s.folder(), member.Snapshot.Agent.Name) || p.hasOwnFolders() &&
			member.Snapshot.Agent.Sharing.Folder == "" {
			continue
		}
		isFound := s.copies[i] != nil && (!s.isAtRoot || !s.copies[i].inPackage) || p.findsItThere(ctx, i, s)
		if isFound && s.copies[i] == nil {
			if c := p.try(ctx, i, s); c != nil {
				s.copies[i] = &held{c, true}
			}
		}
		switch c := s.copies[i]; {
		case p.isLoadedElsewhere(i, s), isFound && c == nil:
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
		p.disputed++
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

// supposed is a folder of skills as an agent would load it, if it were given that folder.
type supposed struct {
	snapshot *loader.Snapshot
	byFile   map[string]*loader.Copy
}

// suppose loads the folder that a skill lies in, once for each agent.
func (p *Sharing) suppose(ctx context.Context, member int, s *skill) *supposed {
	p.tried.Lock()
	defer p.tried.Unlock()
	at := place{member, path.Dir(path.Dir(s.file))}
	if known := p.tried.in[at]; known != nil {
		return known
	}
	library := p.members[member].LibraryFor(Checksums)
	library.Sources = []loader.Source{{Path: at.dir}}
	found := &supposed{snapshot: loader.Load(ctx, library), byFile: map[string]*loader.Copy{}}
	for i := range found.snapshot.Copies {
		c := &found.snapshot.Copies[i]
		found.byFile[c.RealPath()] = cmp.Or(found.byFile[c.RealPath()], c)
	}
	if ctx.Err() == nil {
		p.tried.in[at] = found
	}
	return found
}

// try returns the copy that an agent would load if it were given the skill's folder, or nil if it would not open the
// file.
func (p *Sharing) try(ctx context.Context, member int, s *skill) *loader.Copy {
	return p.suppose(ctx, member, s).byFile[s.file]
}

// isLoadedElsewhere reports whether an agent loads a skill from somewhere other than the project's usual folders, such
// as a plugin. It is false if any agent loads the skill from those folders.
func (p *Sharing) isLoadedElsewhere(member int, s *skill) bool {
	if s.isLoaded {
		return false
	}
	if p.loadedFiles[member] == nil {
		p.loadedFiles[member] = map[string]bool{}
		for i := range p.members[member].Snapshot.Copies {
			p.loadedFiles[member][p.members[member].Snapshot.Copies[i].RealPath()] = true
		}
	}
	return p.loadedFiles[member][s.file]
}

// isHiddenByProject reports whether the skill's own file, or a setting that is committed, keeps it from the model.
// Personal and local settings and the budget do not count, since a colleague or CI would not have them.
func (p *Sharing) isHiddenByProject(c *loader.Copy) bool {
	r := c.Restriction()
	isShared := r.Path == c.Path || p.holds(r.Path) && !strings.Contains(path.Base(r.Path), ".local.")
	return r.Outcome == loader.Hidden && !r.OverBudget && (isShared || !p.hasOwnFolders())
}

func (p *Sharing) names(members []int) string {
	var names []string
	for _, i := range members {
		names = append(names, p.members[i].Snapshot.Agent.Title)
	}
	return text.List(names)
}

func (p *Sharing) newFinding(rule rules.Rule, isWarning bool, s *skill) loader.Finding {
	f := loader.Finding{Rule: rule, Severity: rules.Note, Path: s.file}
	if isWarning {
		f.Severity = rules.Warning
	}
	return f
}

func (p *Sharing) wordHidden(gap *Gap) {
	s, first := gap.skill, p.members[gap.offering[0]].Snapshot.Agent
	gap.Finding, gap.about = p.newFinding(rules.NotShared, !p.setup.Choice.Project.IsPicked, s), gap.offering
	gap.Message = fmt.Sprintf("%s is kept from the model by %s, and offered to it by %s: %s", s.quoted(),
		p.names(gap.hiding), p.names(gap.offering), s.copies[gap.hiding[0]].Restriction().Message)
	gap.Fix = "Keep it from the model of " + first.Title + " too. " +
		first.Sharing.Hide(s.copies.nameFor(gap.offering[0], s))
}

func (p *Sharing) wordLacking(gap *Gap) {
	s := gap.skill
	gap.Finding, gap.about = p.newFinding(rules.NotShared, !p.setup.Choice.Project.IsPicked, s), gap.lacking
	gap.Message = fmt.Sprintf("%s is offered to the model by %s, and is in no folder that is read by %s", s.quoted(),
		p.names(gap.offering), p.names(gap.lacking))
	if gap.offering == nil {
		// Unless the project lists its agents, the skill may be for another, or be one that it only publishes.
		gap.Finding = p.newFinding(rules.Uncovered, p.setup.Settings.ListsAgents, s)
		gap.Message = fmt.Sprintf("%s is in no folder that is read by %s", s.quoted(), p.names(gap.lacking))
	}
	lines := []string{"Link it, as skillscope fix does, or name it under only-for in " + config.FileName + ":"}
	if p.Guess(gap) != nil {
		lines[0] = "Link it, with f in the explorer or by hand:"
	}
	for _, link := range p.linksFor(gap) {
		from, _ := filepath.Rel(hostpath.Real(p.setup.Machine.Dir), link.Path) // both are absolute
		from = filepath.ToSlash(from)
		shell, dir := p.setup.Machine.Shell(), hostpath.Join(hostpath.Dir(link.Path), link.LinkTo)
		// Given a folder that exists, ln would make the link inside it.
		if _, err := os.Lstat(link.Path); err == nil {
			lines = append(lines, "# "+shell.Word(from)+" is taken; move that away first")
		}
		lines = append(lines, shell.InFolder(path.Dir(from), shell.Link(from, link.LinkTo, dir)))
	}
	gap.Fix = strings.Join(lines, "\n")
}

// findingsOf gives those that hold for a set-up.
func (p *Sharing) findingsOf(setup *Setup) (findings []loader.Finding, unsearched []string) {
	member := slices.IndexFunc(p.members, func(m Loaded) bool { return m.Setup == setup })
	if member < 0 {
		return nil, nil
	}
	for _, gap := range p.Gaps {
		if slices.Contains(gap.about, member) {
			findings = append(findings, gap.Finding)
		}
	}
	return findings, p.unsearched
}

// Setup is the first of those that are compared. It places the paths of the gaps.
func (p *Sharing) Setup() *Setup { return p.setup }
