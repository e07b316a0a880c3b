package openclaw

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// usualPlugins come with it, are on by default and have skills. Those count towards the budget on every machine.
var usualPlugins = []string{"browser", "canvas"}

// bundledFolders are read from the install, since each of their skills has conditions, and a path that counts towards
// the budget.
func (f finder) bundledFolders() (sources []agent.Source) {
	var installed string
	if f.SitePackages != "" && f.IsDir(filepath.Join(f.SitePackages, "skills")) {
		installed = filepath.Join(f.SitePackages, "skills")
	}
	for _, name := range f.enabledPlugins() {
		if installed == "" {
			f.Skip(withoutInstall)
			break
		}
		own := role{scope: bundled, shownAs: filepath.ToSlash(filepath.Join(f.state, "plugin-skills"))}
		sources = append(sources, agent.WithRole(own, f.Existing(
			agent.Conventional("Bundled "+name, f.SitePackages, "dist", "extensions", name, "skills"))...)...)
	}
	if dir := cmp.Or(trim(f.Getenv("OPENCLAW_BUNDLED_SKILLS_DIR")), installed); dir == "" {
		f.Skip(withoutInstall)
	} else {
		folders := []agent.Source{agent.Conventional("Bundled", f.place(dir))}
		if f.profile.looksAfterSystem() {
			folders = append(folders, agent.Conventional("Custodian", filepath.Dir(f.place(dir)), "custodian-skills"))
		}
		sources = append(sources, agent.WithRole(role{scope: bundled}, f.Existing(folders...)...)...)
	}
	for i := range sources {
		sources[i].Owner = agent.Program
	}
	return sources
}

const withoutInstall = "its bundled skills, for which its install was not found"

// enabledPlugins are those of the usual ones that the settings leave on. It names all others as unread.
func (f finder) enabledPlugins() []string {
	plugins := f.file.Get("plugins").Object()
	if plugins.Get("enabled").IsFalse() {
		return nil
	}
	entries, allowed := plugins.Get("entries").Object(), texts(plugins.Get("allow"))
	isOther := func(m jsonfile.Member) bool {
		return !slices.Contains(usualPlugins, m.Key) && !m.Get("enabled").IsFalse()
	}
	if slices.ContainsFunc(entries, isOther) || len(plugins.Get("load").Get("paths").Items()) > 0 ||
		f.List(filepath.Join(f.state, "extensions")) != nil || len(f.file.Get("channels").Object()) > 0 {
		f.Skip("the skills of its plugins and channels")
	}
	return slices.DeleteFunc(slices.Clone(usualPlugins), func(name string) bool {
		return entries.Get(name).Get("enabled").IsFalse() || slices.Contains(texts(plugins.Get("deny")), name) ||
			len(allowed) > 0 && !slices.Contains(allowed, name)
	})
}
