package project

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
)

const skillFile = "SKILL.md"

// skill is one of the project's own. Files with one name in the folders of different agents are one skill.
type skill struct {
	// file is a real path, and home the folder that the skill belongs to: the root, or a package.
	file, home string
	// isAtRoot is true if some agent has it from the root's own folders, and isLoaded if from any.
	isAtRoot, isLoaded bool
	copies             copies
}

func (s *skill) folder() string { return path.Base(path.Dir(s.file)) }
func (s *skill) quoted() string { return strconv.Quote(s.folder()) }

// copies has each agent's best copy, or nil.
type copies []*held

type held struct {
	*loader.Copy
	inPackage bool
}

func (c copies) nameFor(member int, s *skill) string {
	if c[member] == nil {
		return s.folder()
	}
	return c[member].Name
}

func (p *Sharing) holds(file string) bool { return hostpath.Within(file, p.root) }

// homeOf is the package that a folder of skills such as web/.claude/skills belongs to, or else the root.
func (p *Sharing) homeOf(folder string) string {
	rest, _ := hostpath.Relative(folder, p.root)
	if above, _, isInPackage := strings.Cut(rest, "/."); isInPackage && !strings.HasPrefix(rest, ".") {
		return p.root + "/" + above
	}
	return p.root
}

func (p *Sharing) isOwn(home string) bool {
	relative, _ := hostpath.Relative(home, p.root)
	return detect.IsPackage(p.setup.Machine, p.root, relative)
}

func (p *Sharing) add(file, home string, names ...string) *skill {
	s := p.byFile[file]
	for _, name := range names {
		s = cmp.Or(s, p.byName[home+"\x00"+name])
	}
	if s == nil {
		s = &skill{file: file, home: home, copies: make(copies, len(p.members))}
		p.skills = append(p.skills, s)
		p.namesakes[s.folder()]++
	}
	p.byFile[file] = s
	for _, name := range names {
		p.byName[home+"\x00"+name] = s
	}
	return s
}

// addLoaded takes the skills that an agent opens in the project's folders. Commands and plugins are each agent's own.
func (p *Sharing) addLoaded(member int) {
	snapshot := p.members[member].Snapshot
	homes := make([]string, len(snapshot.Sources))
	for i, source := range snapshot.Sources {
		isProjects := snapshot.Agent.HasFolders() && p.holds(source.Path) && source.Scope() != "plugin"
		if home := p.homeOf(source.Path); !p.hasOwnFolders() || isProjects && p.isOwn(home) {
			homes[i] = home
		}
	}
	for i := range snapshot.Copies {
		c := &snapshot.Copies[i]
		home := homes[c.Source]
		if home == "" || c.Status == loader.Ignored || path.Base(c.Path) != skillFile ||
			loader.IsParkedAt(c.Relative) ||
			p.hasOwnFolders() && (!p.holds(c.RealPath()) || p.isInsideSkill(c)) {
			continue
		}
		s, next := p.add(c.RealPath(), home, c.Name, c.Folder()), &held{c, home != p.root}
		s.isLoaded, s.isAtRoot = true, s.isAtRoot || !next.inPackage
		if best := s.copies[member]; best == nil || best.inPackage && !next.inPackage ||
			best.Outcome().IsWorseThan(c.Outcome()) && best.inPackage == next.inPackage {
			// A link must lead to the copy that the agent uses, and not to one that it drops or overrides.
			if best != nil && s.file == best.RealPath() {
				s.file = c.RealPath()
			}
			s.copies[member] = next
		}
	}
}

// isInsideSkill reports whether a SKILL.md lies inside another skill's folder. Only some agents load such a file as a
// skill.
func (p *Sharing) isInsideSkill(c *loader.Copy) bool {
	dir := c.Dir()
	for range strings.Count(c.Relative, "/") - 1 {
		dir = path.Dir(dir)
		if p.setup.Machine.Has(dir + "/" + skillFile) {
			return true
		}
	}
	return false
}

// addUnread takes the skills that nothing reads, where they lie in a folder that was meant for an agent: any agent's
// usual one at the root or in a package, a misspelling of one at the root, or "skills".
func (p *Sharing) addUnread(unread unreadSkills) {
	p.unsearched = unread.unsearched
	usual := detect.SkillsFolders()
	var atRoot []string
	for _, member := range p.members {
		atRoot = append(atRoot, nearMisses(member.Snapshot.Agent.Sharing.Folder)...)
	}
	// A plugin keeps its skills in "skills", and so does a program that names its own sources.
	isTaken := func(m Loaded) bool { return m.Library.Plan.OffersPlugins || !m.Snapshot.Agent.HasFolders() }
	if !slices.ContainsFunc(p.members, isTaken) {
		atRoot = append(atRoot, "skills")
	}
	for _, holder := range unread.holders {
		home := p.homeOf(holder.Path)
		folder, _ := hostpath.Relative(holder.Path, home)
		isMeant := slices.Contains(usual, folder) && p.isOwn(home) || home == p.root && slices.Contains(atRoot, folder)
		if !isMeant {
			continue
		}
		for _, name := range holder.Skills {
			file := hostpath.Real(holder.Path+"/"+name) + "/" + skillFile
			if !loader.IsParkedAt(name+"/"+skillFile) && p.holds(file) {
				p.add(file, home, name)
			}
		}
	}
}

// nearMisses are the ways in which people get a folder such as .claude/skills wrong.
func nearMisses(folder string) []string {
	own, name, isTwoParts := strings.Cut(folder, "/")
	if !isTwoParts {
		return nil
	}
	return []string{own, own + "/skill", own + "/Skills", own + "/." + name, strings.TrimPrefix(own, ".") + "/" + name}
}

// place is an agent, started in a folder.
type place struct {
	member int
	dir    string
}

// findsItThere reports whether an agent would find a skill if it were started where the skill belongs.
func (p *Sharing) findsItThere(ctx context.Context, member int, s *skill) bool {
	at := place{member, s.home}
	if s.isAtRoot {
		at.dir = p.root
	}
	if !p.hasOwnFolders() || at.dir == p.setup.Machine.Dir {
		return false
	}
	if _, isKnown := p.folders[at]; !isKnown {
		machine := p.setup.Machine
		machine.Dir, p.folders[at] = at.dir, nil
		for _, source := range p.members[member].Snapshot.Agent.Discover(ctx, machine.Files(),
			machine.Environment).Sources {
			if source.Scope() != "package" && hostpath.Within(source.Path, at.dir) {
				p.folders[at] = append(p.folders[at], source.Path)
			}
		}
	}
	return slices.ContainsFunc(p.folders[at], func(folder string) bool {
		return p.setup.Machine.Has(folder + "/" + s.folder() + "/" + skillFile)
	})
}
