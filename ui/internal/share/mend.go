package share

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
	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/rules"
	"github.com/skillscope/skillscope/ui/internal/edit"
)

// MayMend is false where only a guess says that the agents should have the skill.
func (p *Project) MayMend(gap *Gap) bool {
	return !p.w.Choice.IsPicked && (gap.Rule == rules.NotShared || p.w.Settings.ListsAgents)
}

// Mender works out the changes that close gaps. It is for one goroutine.
type Mender struct {
	*Project
	// tried has what an agent makes of a folder of skills that it does not read today.
	tried map[place]map[string]*loader.Copy
}

// Mender does no work.
func (p *Project) Mender() *Mender { return &Mender{p, map[place]map[string]*loader.Copy{}} }

// Changes gives the links and files that close a gap. With an error, some or all of it is left to the author.
func (m *Mender) Changes(ctx context.Context, gap *Gap) (changes []edit.Change, doubt error) {
	if !m.MayMend(gap) {
		return nil, errors.New("the project's agents are not recorded; skillscope init does that")
	}
	if gap.hiding != nil {
		if c := gap.skill.copies[gap.hiding[0]]; c.Restriction().Path != c.Path {
			return nil, errors.New("it is not certain that the skill is for the user only")
		}
		return m.keepForUser(gap.skill, gap.offering)
	}
	offering, isForUser := slices.Clone(gap.offering), false
	for _, member := range gap.lacking {
		switch c := m.try(ctx, member, gap.skill); {
		case c == nil || c.Status == loader.Dropped:
			return nil, fmt.Errorf("%s would drop the file as it is", m.members[member].Agent.Name)
		case c.Outcome() == loader.Hidden && c.Restriction().Path == c.Path:
			isForUser = true
		default:
			offering = append(offering, member)
		}
	}
	changes = m.linksFor(gap)
	for _, link := range changes {
		if _, err := os.Lstat(link.Path); err == nil || !m.holds(link.Path) {
			return nil, fmt.Errorf("%s is taken, or lies outside the project", m.w.Machine.Abbreviate(link.Path))
		}
	}
	if !isForUser {
		return changes, nil
	}
	files, doubt := m.keepForUser(gap.skill, offering)
	if doubt != nil { // a link might offer a model what is kept for the user
		return nil, fmt.Errorf("the skill is for the user only, and %w", doubt)
	}
	return append(changes, files...), nil
}

func (m *Mender) try(ctx context.Context, member int, s *skill) *loader.Copy {
	at := place{member, path.Dir(path.Dir(s.file))}
	if m.tried[at] == nil {
		library := m.members[member].Library()
		library.Sources, library.VerdictsOnly = []loader.Source{{Path: at.dir}}, true
		snapshot := loader.Load(ctx, library)
		m.tried[at] = map[string]*loader.Copy{}
		for i := range snapshot.Copies {
			m.tried[at][snapshot.Copies[i].RealPath()] = &snapshot.Copies[i]
		}
	}
	return m.tried[at][s.file]
}

// linksFor makes one library: a package's skill is linked at the root, unless another skill has its name.
func (p *Project) linksFor(gap *Gap) (links []edit.Change) {
	s, home, members := gap.skill, p.root, gap.lacking
	if s.home != p.root && !s.isAtRoot {
		if slices.ContainsFunc(p.skills, func(other *skill) bool {
			return other != s &&
				other.folder() == s.folder()
		}) {
			home = s.home
		} else {
			members = slices.Concat(gap.lacking, gap.offering)
		}
	}
	for _, member := range members {
		folder := hostpath.RealOnceMade(path.Join(home, p.members[member].Agent.Sharing.Folder))
		target, _ := filepath.Rel(folder, path.Dir(s.file)) // both are absolute
		link := edit.Change{Path: path.Join(folder, s.folder()), LinkTo: filepath.ToSlash(target)}
		if !slices.ContainsFunc(links, func(known edit.Change) bool { return known.Path == link.Path }) {
			links = append(links, link)
		}
	}
	return links
}

// keepForUser gives each agent's own file in the skill's folder, where it has one.
func (m *Mender) keepForUser(s *skill, members []int) (changes []edit.Change, doubt error) {
	for _, member := range members {
		agent, dir := m.members[member].Agent, path.Dir(s.file)
		if c := s.copies[member]; c != nil {
			dir = path.Dir(c.RealPath())
		}
		if agent.Sharing.SideFile == "" {
			doubt = fmt.Errorf("%s has no file in the skill's folder for that. %s", agent.Name,
				agent.Sharing.Hide(s.copies.nameFor(member, s)))
			continue
		}
		change, err := addKey(hostpath.RealOnceMade(dir+"/"+agent.Sharing.SideFile), agent.Sharing.SideText)
		if err == nil && !hostpath.Within(change.Path, dir) {
			err = errors.New(agent.Sharing.SideFile + " lies behind a link")
		}
		if doubt = cmp.Or(err, doubt); err == nil {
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
