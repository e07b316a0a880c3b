package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend/git"
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/edit"
)

// Guess returns the reason why closing a gap would rest on a guess. It returns nil if the project's agents are recorded
// and one of them offers the skill, since the change is then certain.
func (p *Sharing) Guess(gap *Gap) error {
	switch {
	case gap.Rule != rules.NotShared:
		return errors.New("no agent lists it now, so it may not be meant for the model")
	case p.setup.Choice.Project.IsPicked:
		return errors.New("the project's agents are not recorded; skillscope init does that")
	}
	return nil
}

// Obstacle is some skills that an agent would drop once they are linked. Its snapshot has their folder alone.
type Obstacle struct {
	Loaded
	Copies []*loader.Copy
}

// Obstacles are the faults to mend before some gaps can be closed.
func (p *Sharing) Obstacles(ctx context.Context, gaps []*Gap) (all []*Obstacle) {
	byFolder := map[*supposed]*Obstacle{}
	for _, gap := range gaps {
		if p.Guess(gap) != nil || gap.hiding != nil || ctx.Err() != nil {
			continue
		}
		for _, member := range gap.lacking {
			folder := p.suppose(ctx, member, gap.skill)
			c := folder.byFile[gap.skill.file]
			if c == nil || c.Status != loader.Dropped {
				continue
			}
			if byFolder[folder] == nil {
				byFolder[folder] = &Obstacle{Loaded: Loaded{p.members[member].Setup, folder.snapshot}}
				all = append(all, byFolder[folder])
			}
			byFolder[folder].Copies = append(byFolder[folder].Copies, c)
		}
	}
	return all
}

// Changes gives the links and files that close a gap. With an error, some or all of it is left to the author.
func (p *Sharing) Changes(ctx context.Context, gap *Gap) (changes []edit.Change, doubt error) {
	if gap.hiding != nil {
		if c := gap.skill.copies[gap.hiding[0]]; c.Restriction().Path != c.Path {
			return nil, errors.New("it is not certain that the skill is for the user only")
		}
		return p.keepForUser(gap.skill, gap.offering)
	}
	offering, isForUser := slices.Clone(gap.offering), false
	for _, member := range gap.lacking {
		switch c := p.try(ctx, member, gap.skill); {
		case c == nil:
			return nil, fmt.Errorf("%s would not open the file", p.members[member].Snapshot.Agent.Title)
		case c.Status == loader.Dropped:
			cause := c.Findings()[0]
			return nil, fmt.Errorf("%s would drop the file: %s. %s", p.members[member].Snapshot.Agent.Title,
				cause.Message,
				strings.TrimSuffix(cause.Fix, "."))
		case c.Outcome() == loader.Hidden && c.Restriction().Path == c.Path:
			isForUser = true
		default:
			offering = append(offering, member)
		}
	}
	changes = p.linksFor(gap)
	for _, link := range changes {
		if _, err := os.Lstat(link.Path); err == nil || !p.holds(link.Path) {
			return nil, fmt.Errorf("%s is taken, or lies outside the project", p.setup.Machine.Abbreviate(link.Path))
		}
		if p.ignoresFolder(ctx, path.Dir(link.Path)) {
			return nil, fmt.Errorf("git ignores %s, so the link would be missing from every clone",
				p.setup.Machine.Abbreviate(path.Dir(link.Path)))
		}
	}
	if !isForUser {
		return changes, nil
	}
	files, doubt := p.keepForUser(gap.skill, offering)
	if doubt != nil { // a link might offer a model what is kept for the user
		return nil, fmt.Errorf("the skill is for the user only, and %w", doubt)
	}
	return append(changes, files...), nil
}

// ignoresFolder reports whether git would ignore a new link in a folder. It asks once for each folder, with a made-up
// name that no rule is likely to single out.
func (p *Sharing) ignoresFolder(ctx context.Context, dir string) bool {
	p.tried.Lock()
	defer p.tried.Unlock()
	if _, isKnown := p.tried.ignored[dir]; !isKnown {
		p.tried.ignored[dir] = len(git.Ignored(ctx, p.root, []string{dir + "/a-skill"})) > 0
	}
	return p.tried.ignored[dir]
}

// linksFor returns the links that close a gap. A package's skill is linked at the root for every agent, so that all
// have one library. If another skill has the same name, it is linked within its package instead.
func (p *Sharing) linksFor(gap *Gap) (links []edit.Change) {
	s, home, members := gap.skill, p.root, gap.lacking
	if s.home != p.root && !s.isAtRoot {
		if p.namesakes[s.folder()] > 1 {
			home = s.home
		} else {
			members = slices.Concat(gap.lacking, gap.offering)
		}
	}
	for _, member := range members {
		folder := hostpath.RealOnceMade(hostpath.Join(home, p.members[member].Snapshot.Agent.Sharing.Folder))
		target, _ := filepath.Rel(folder, hostpath.Dir(s.file)) // both are absolute
		link := edit.Change{Path: hostpath.Join(folder, s.folder()), LinkTo: filepath.ToSlash(target)}
		if !slices.ContainsFunc(links, func(known edit.Change) bool { return known.Path == link.Path }) {
			links = append(links, link)
		}
	}
	return links
}

// keepForUser returns the changes that keep a skill from the models of some agents, through each agent's own file in
// the skill's folder. The error is about an agent that has no such file, or whose file cannot be changed.
func (p *Sharing) keepForUser(s *skill, members []int) (changes []edit.Change, doubt error) {
	for _, member := range members {
		agent, dir := p.members[member].Snapshot.Agent, path.Dir(s.file)
		if c := s.copies[member]; c != nil {
			dir = path.Dir(c.RealPath())
		}
		if agent.Sharing.SideFile == "" {
			doubt = fmt.Errorf("%s has no file in the skill's folder for that. %s", agent.Title,
				agent.Sharing.Hide(s.copies.nameFor(member, s)))
			continue
		}
		change, err := addKey(hostpath.RealOnceMade(dir+"/"+agent.Sharing.SideFile), agent.Sharing.SideText)
		if err == nil && !hostpath.Within(change.Path, dir) {
			err = errors.New(agent.Sharing.SideFile + " lies behind a link")
		}
		doubt = cmp.Or(err, doubt)
		if err == nil {
			changes = append(changes, change)
		}
	}
	return changes, doubt
}

// addKey appends one top-level key to a YAML file, or makes the file.
func addKey(file, key string) (edit.Change, error) {
	before, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return edit.Change{Path: file, IsNew: true, After: []byte(key)}, nil
	} else if err != nil {
		return edit.Change{}, err
	}
	if len(before) > 0 && !bytes.HasSuffix(before, []byte("\n")) {
		key = "\n" + key
	}
	if bytes.Contains(before, []byte("\r\n")) {
		key = strings.ReplaceAll(key, "\n", "\r\n")
	}
	after := append(slices.Clip(before), key...)
	var had, has map[string]yaml.Node
	if yaml.Unmarshal(before, &had) != nil || yaml.Unmarshal(after, &has) != nil || len(has) != len(had)+1 {
		return edit.Change{}, errors.New(path.Base(file) + " has a policy already, or is not plain YAML")
	}
	return edit.Change{Path: file, Before: before, After: after}, nil
}
