package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/inventory"
)

// Plugin is a plugin in a List, with the files that belong to none of its skills.
type Plugin struct {
	inventory.Plugin
	Files []File `json:"files"`
	// Unasked, if set, gives the names of its files that run unasked.
	Unasked func() map[string]bool `json:"-"`
}

// asSkill lets a plugin's files be compared as a skill's are.
func (p *Plugin) asSkill() *Skill {
	if p == nil {
		return nil
	}
	return &Skill{Name: p.Name, Path: p.Path + "/", Files: append([]File{}, p.Files...), isPlugin: true}
}

func (c *comparison) comparePlugins() {
	if c.before.Plugins == nil {
		for _, p := range c.after.Plugins {
			c.leaveOut("the rest of " + p.Name + ", since the list was saved without it")
		}
		return
	}
	unpaired, releases := slices.Clone(c.before.Plugins), map[string]Release{}
	for i := range c.after.Plugins {
		now := &c.after.Plugins[i]
		at := slices.IndexFunc(unpaired, func(then Plugin) bool { return then.Path == now.Path })
		if at < 0 {
			at = slices.IndexFunc(unpaired, func(then Plugin) bool {
				isOnly := len(c.before.Plugins) == 1 && len(c.after.Plugins) == 1
				return then.IsSource == now.IsSource && (then.Name == now.Name || isOnly)
			})
		}
		switch {
		case at >= 0:
			c.comparePlugin(&unpaired[at], now)
			if then := unpaired[at]; !now.IsSource {
				release := Release{Name: now.Name, Path: now.Path, Before: then.Version, After: now.Version}
				releases[path.Clean(then.Path)], releases[path.Clean(now.Path)] = release, release
			}
			unpaired = slices.Delete(unpaired, at, at+1)
		case now.IsSource:
			c.comparePlugin(&Plugin{Plugin: now.Plugin}, now)
		default:
			c.comparePlugin(nil, now)
			releases[path.Clean(now.Path)] = Release{Name: now.Name, Path: now.Path, After: now.Version, IsNew: true}
		}
	}
	for _, then := range unpaired {
		if then.IsSource {
			c.comparePlugin(&then, &Plugin{Plugin: then.Plugin})
			continue
		}
		c.add(then.asSkill(), Change{Kind: PluginRelease, Before: cmp.Or(then.Version, "there"), After: "gone"})
		releases[path.Clean(then.Path)] = Release{Name: then.Name, Path: then.Path, Before: then.Version, IsGone: true}
	}
	c.placeInPlugins(releases)
}

// placeInPlugins gives each change its plugin, and reports the plugins whose change would reach nobody. Releases has
// each plugin by its folder on either side.
func (c *comparison) placeInPlugins(releases map[string]Release) {
	shipped := map[Release]string{}
	for i, change := range c.changes {
		for dir := path.Dir(change.Path); change.Path != ""; dir = path.Dir(dir) {
			if release, isPlugin := releases[dir]; isPlugin {
				c.changes[i].Within = release
				if name := strings.TrimPrefix(change.FilePath(), dir+"/"); change.isShipped(name) {
					shipped[release] = min(cmp.Or(shipped[release], name), name)
				}
				break
			}
			if dir == path.Dir(dir) {
				break
			}
		}
	}
	for release, name := range shipped {
		if release.After != "" && release.Before == release.After {
			c.changes = append(c.changes, Change{
				Kind: VersionUnchanged, Name: release.Name, Path: release.Path + "/", OfPlugin: true, Within: release,
				Before: release.Before, After: release.After, Cause: name + " has changed",
			})
		}
	}
}

// isShipped reports whether a change is to a file that those who install the plugin use. The name is from its folder.
// A plugin that is a whole repository also holds that repository's own settings, and its catalogue.
func (c Change) isShipped(name string) bool {
	switch {
	case c.Part == inventory.RunsUnasked:
		return true
	case c.Part == inventory.Tests, c.Part == inventory.Documentation, c.Kind == Visibility, c.Kind == Winner,
		c.Kind == PluginRelease,
		c.OfPlugin && inventory.IsForReading(name) && !strings.Contains(name, "/") && name != "GEMINI.md":
		return false
	}
	return !strings.HasPrefix(name, ".") || path.Base(name) == "plugin.json"
}

func (c *comparison) comparePlugin(then, now *Plugin) {
	d := detail{comparison: c, then: then.asSkill(), now: now.asSkill()}
	if then == nil {
		c.add(d.now, Change{Kind: PluginRelease, After: cmp.Or(now.Version, "new")})
	} else if then.Version != now.Version {
		c.add(d.now, Change{Kind: PluginRelease, Before: then.Version, After: now.Version})
	}
	d.supportingFiles()
	d.capabilities()
	// A hook's script may lie in one of the plugin's skills, so this goes over their changes too.
	for i, change := range c.changes {
		name, isInside := strings.CutPrefix(change.FilePath(), strings.TrimPrefix(path.Clean(now.Path)+"/", "./"))
		isAboutFile := change.Kind != Capability || change.Fact == inventory.Script || change.Fact == inventory.Binary
		if isInside && change.File != "" && isAboutFile && now.Unasked != nil && now.Unasked()[name] {
			c.changes[i].Part = inventory.RunsUnasked
		}
	}
}

// FilePath is the path of the file that a change is in, on the side that has it.
func (c Change) FilePath() string {
	if c.File == "" {
		return c.Path
	}
	return path.Join(path.Dir(c.Path), c.File)
}
