package pi

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

const homeVariable = "PI_CODING_AGENT_DIR"

// level is the user's or the project's folder, with its settings.
type level struct {
	*agent.Host
	scope, title, dir string
	settings          *agent.File
	restriction       fault.Restriction
}

func open(host *agent.Host, scope, title, dir string) level {
	settings := host.ReadJSON(filepath.Join(dir, "settings.json"), agent.Optional(jsonfile.Strict))
	return level{Host: host, scope: scope, title: title, dir: dir, settings: settings}
}

func (p pi) Discover(host *agent.Host) agent.Plan {
	home := hostpath.From(host.Dir, host.ExpandHome(cmp.Or(host.Getenv(homeVariable), "~/.pi/agent")))
	user := open(host, "user", "User", home)
	distrust := user.distrust()
	reader := host
	if distrust.Outcome != "" { // the agent does not open the file, so damage there has no effect yet
		reader = host.Aside()
	}
	project := open(reader, "project", "Project", filepath.Join(host.Dir, ".pi"))
	host.Watch(reader)
	project.Host, project.restriction = host, distrust

	applied := []*agent.File{user.settings}
	if distrust.Outcome == "" {
		applied = append(applied, project.settings)
	}
	p.noReader = withoutReader(applied)
	for _, file := range applied {
		if len(file.Get("packages").Items()) > 0 {
			host.Skip("the packages that " + file.Path + " names")
		}
	}
	if host.Extent == agent.SettingsOnly {
		return agent.Plan{Configured: p}
	}
	personal := agent.Conventional("User Agents", host.Home, agent.SharedFolder)
	root := host.RepositoryRoot()
	shared := slices.DeleteFunc(host.InEach(host.UpTo(root), cmp.Or(root, host.Dir), "Project Agents",
		agent.SharedFolder), func(source agent.Source) bool { return source.Path == personal.Path })
	sources := slices.Concat(project.sources(shared...), user.sources(personal))
	if host.Extent == agent.Everything {
		watchIgnoreFiles(host, sources)
	}
	return agent.Plan{Configured: p, Sources: agent.Reversed(sources)}
}

// sources run from the highest priority: the paths in the settings, the level's own folder, and the shared ones.
func (l level) sources(shared ...agent.Source) (sources []agent.Source) {
	list := l.settings.Get("skills")
	if list.Kind() == jsonfile.Map { // the form of earlier releases
		list = list.Get("customDirectories")
	}
	var patterns, paths []agent.Setting[string]
	for _, entry := range l.settings.Names(list) {
		if isPattern(entry.Value) {
			patterns = append(patterns, entry)
		} else {
			paths = append(paths, entry)
		}
	}
	roleFrom := func(base string) role {
		return role{scope: l.scope, restriction: l.restriction, filter: &filter{patterns, base, l.Home}}
	}
	for _, entry := range paths {
		own, path := roleFrom(l.dir), hostpath.From(l.dir, l.ExpandHome(strings.TrimSpace(entry.Value)))
		own.isNamed = true
		if l.IsFile(path) {
			path, own.only = filepath.Dir(path), filepath.Base(path)
		} else if l.restriction.Unread && !l.IsDir(path) || !l.NamedFolder(entry.Place, path) {
			continue
		}
		sources = append(sources, agent.WithRole(own, agent.Conventional(l.title+" settings", path))...)
	}
	sources = append(sources, agent.WithRole(roleFrom(l.dir), agent.Conventional(l.title+" Pi", l.dir, "skills"))...)
	for _, source := range shared {
		own := roleFrom(filepath.Dir(source.Path))
		own.isShared = true
		sources = append(sources, agent.WithRole(own, source)...)
	}
	return sources
}

// distrust is the restriction of a project's skills where the folder is not trusted. The nearest decision counts.
func (l level) distrust() fault.Restriction {
	const fix = "Start pi here and trust the folder, at its question or with /trust."
	record := l.ReadJSON(filepath.Join(l.dir, "trust.json"), agent.Fatal(jsonfile.Strict))
	for _, decision := range record.Object {
		record.Expect("a folder's entry", decision.Value, jsonfile.Bool, jsonfile.Null)
	}
	for _, dir := range hostpath.Upward(filepath.FromSlash(l.Real(l.Dir))) {
		for _, decision := range record.Object {
			switch {
			case l.Comparable(decision.Key) != l.Comparable(dir):
			case decision.IsTrue():
				return fault.Restriction{}
			case decision.IsFalse():
				return record.At(decision.Value).Unopened(
					"the folder is not trusted, so the project's skills are not read", fix)
			}
		}
	}
	switch usual := l.settings.Get("defaultProjectTrust"); usual.Text() {
	case "always":
		return fault.Restriction{}
	case "never":
		return l.settings.At(usual).Unopened(
			"defaultProjectTrust is never and the folder is not trusted, so the project's skills are not read", fix)
	}
	return agent.Place{}.Unopened("the folder has not been trusted yet, so the project's skills are not read", fix)
}

// withoutReader is the restriction of every skill where defaultTools has neither read nor bash. A list of nothing but
// +NAME and -NAME changes the one before it, and any other list replaces that.
func withoutReader(levels []*agent.File) fault.Restriction {
	has := map[string]bool{"read": true, "bash": true}
	var at agent.Place
	for _, file := range levels {
		list := file.Get("defaultTools")
		if list.Kind() != jsonfile.List {
			continue
		}
		at = file.At(list)
		var changes []string
		plain := map[string]bool{}
		for _, tool := range file.Names(list) {
			if strings.IndexAny(tool.Value, "+-") == 0 {
				changes = append(changes, tool.Value)
			} else {
				plain[tool.Value] = true
			}
		}
		if len(plain) > 0 || len(changes) == 0 && file == levels[0] {
			has = plain
		}
		for _, change := range changes {
			has[change[1:]] = change[0] == '+'
		}
	}
	if has["read"] || has["bash"] {
		return fault.Restriction{}
	}
	return at.Hides("defaultTools has neither read nor bash, so no skill is listed", `Add "read" to that list.`)
}
