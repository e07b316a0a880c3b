package agenttest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/backend"
	"github.com/skillscope/skillscope/loader/internal/logs"
	"github.com/skillscope/skillscope/prompt"
)

// Library is what a case loads. Its options are:
//
//	sources=A B   the sources, of which one that ends in "?" is optional; without any, the agent finds its own
//	root=DIR      virtual paths below that folder
//	flat          a store with no folders
//	dir=DIR       the working folder, in place of /work; the repository is /work, unless "norepo" is set
//	settings      the agent's settings, beside the sources that are named
//	installed, window=N, site=DIR, python=V, quick, nonotes, nosums   fields of Environment, Agent and Library
func (c Case) Library(t *testing.T) loader.Library {
	t.Helper()
	agent, err := loader.ParseAgent(c.Agent)
	must(t, err)
	agent.Python = c.Options["python"]
	if _, hasOwn := c.Machine["/work/.git"]; !hasOwn && !c.Has("norepo") && !c.Has("sources") {
		c.Machine["/work/.git"] = emptyFolder
	}
	library := loader.Library{
		Backend: c.Backend(c.Options["root"]), Agent: agent,
		VerdictsOnly: c.Has("quick"), NoNotes: c.Has("nonotes"), NoChecksums: c.Has("nosums"),
	}
	if c.Has("flat") {
		library.Backend = backend.NewMemory(c.Machine)
	}
	env := loader.Environment{
		Dir: cmp.Or(c.Options["dir"], "/work"), Home: "/home", System: cmp.Or(c.Machine["$OS"], "linux"),
		Getenv:      func(name string) string { return c.Machine["$"+name] },
		AsInstalled: c.Has("installed"), ContextWindow: c.Number("window"), SitePackages: c.Options["site"],
	}
	if !c.Has("sources") {
		library.Plan = agent.Discover(t.Context(), library.Backend, env)
		library.Sources = library.Plan.Sources
	} else if c.Has("settings") {
		library.Plan = agent.Settings(t.Context(), library.Backend, env)
	}
	for _, source := range c.Words("sources") {
		path, isOptional := strings.CutSuffix(source, "?")
		library.Sources = append(library.Sources, loader.Source{Path: path, Optional: isOptional})
	}
	return library
}

// Snapshot loads the case's library.
func (c Case) Snapshot(t *testing.T) *loader.Snapshot {
	t.Helper()
	return loader.Load(t.Context(), c.Library(t))
}

// Describe is the usual output of a case: every copy and finding, and what the agent has made of its settings.
// The option "show" adds any of "prompt", "watched", "keys" and "entries". With the option "set", the output is
// how the agent's settings change; with "logs", it is what the agent's logs hold.
func Describe(t *testing.T, c Case) []string {
	if c.Has("logs") {
		return describeLogs(t, c)
	}
	library := c.Library(t)
	if c.Has("set") {
		return describeSwitching(t, c, library.Plan.Switches)
	}
	s, out := loader.Load(t.Context(), library), &Output{}
	shows := func(part string) bool { return slices.Contains(c.Words("show"), part) }
	for i := range s.Copies {
		out.addCopy(s, &s.Copies[i], shows)
	}
	out.addFindings(s)
	if len(s.Listed) > 1 {
		out.Add("order", names(s.Listed))
	}
	// The number of this error differs between systems.
	loops := strings.NewReplacer(fmt.Sprint("Errno ", int(syscall.ELOOP)), "Errno ELOOP")
	for _, warning := range s.Warnings {
		out.Add("told", loops.Replace(warning))
	}
	out.Add("second ways", s.SecondWays)
	out.Add("error", s.Err())
	if !c.Has("sources") || c.Has("settings") {
		out.addPlan(s, library.Plan)
	}
	if shows("prompt") {
		section := prompt.Render(s, prompt.Wording{})
		out.Add("prompt", section.Text)
		out.Add("entries", s.Agent.Layout.Entries(section.Text))
	}
	if shows("entries") {
		out.Add("around the entries", struct{ Preface, Postscript string }{s.Preface, s.Postscript})
	}
	if shows("watched") {
		out.Add("consulted", library.Plan.Consulted)
		var folders []string
		for _, folder := range s.Folders() {
			folders = append(folders, folder)
		}
		out.Add("entered", folders)
	}
	return *out
}

func names(copies []*loader.Copy) (all []string) {
	for _, c := range copies {
		all = append(all, c.Name)
	}
	return all
}

func (o *Output) addCopy(s *loader.Snapshot, c *loader.Copy, shows func(string) bool) {
	place := strings.TrimSuffix(c.Path, "/SKILL.md")
	*o = append(*o, fmt.Sprintf("%s = %s %s %s", place, c.Outcome(), Print(c.Name), Print(c.Description)))
	o.Add(place+" has", struct {
		Alias, License, Compatibility, Module string
		Metadata                              map[string]string
		Tools                                 []string
		ShadowedBy                            *loader.Copy
		Race, Parked                          bool
		Move                                  *loader.Move
		Refusal                               *loader.Restriction
	}{
		c.Alias(), c.License, c.Compatibility, c.Module, c.Metadata, c.AllowedTools, c.ShadowedBy, c.Race(),
		c.IsParked(), c.Move(), c.Refusal(),
	})
	// The findings have the message, the fix and the place of these two kinds.
	if r := c.Restriction(); r.Outcome != loader.Listed {
		if r.OverBudget || r.IsSwitch() {
			r.Message, r.Fix, r.Path, r.Line = "", "", "", 0
		}
		if !r.ByDefault || shows("entries") {
			o.Add(place+" is "+string(c.State()), r)
		}
	}
	if shows("keys") {
		o.Add(place+" keys", c.Keys())
		o.Add(place+" sum", fmt.Sprintf("%.4x", c.SHA256[:]))
		o.Add(place+" is alone", c.IsAlone())
	}
	if entry, _ := c.Entry(); shows("entries") {
		o.Add(place+" entry", entry)
		o.Add(place+" uncut", s.Uncut(c))
	}
}

func (o *Output) addFindings(s *loader.Snapshot) {
	for d := range s.Diagnostics() {
		line := fmt.Sprintf("%s %s %s:%d:%d = %s fix %s #%.4s", d.Severity, d.Rule, d.Path, d.Line, d.Column,
			Print(d.Message), Print(d.Fix), d.Fingerprint)
		more := Print(struct {
			Excerpt string
			Caret   int
			Edits   []loader.Edit
			Related []loader.Related
		}{d.Excerpt, d.Caret, d.Edits, d.Related})
		*o = append(*o, strings.TrimSpace(line+" "+more))
	}
}

func (o *Output) addPlan(s *loader.Snapshot, plan loader.Plan) {
	// Each source names the one before it, so that a case shows only the sources that it changes.
	previous := "none"
	for _, source := range s.Sources {
		*o = append(*o, fmt.Sprintf("source %s = %s, after %s", source.Path,
			Print([]string{source.Label, source.Scope(), source.Plugin}), previous))
		previous = source.Path
	}
	if s.Budget != nil {
		b := *s.Budget
		o.Add("budget", fmt.Sprintf("%d of %d needed", b.Used, b.Needed))
		o.Add("raise", b.Raise)
		b.Used, b.Needed, b.Raise, b.Fix = 0, 0, "", ""
		o.Add("limit", b)
	}
	var bundled []string
	for _, b := range s.Bundled {
		bundled = append(bundled, fmt.Sprintf("%s:%d:%d", b.Name, b.Characters, b.Tokens))
	}
	o.Add("bundled", bundled)
	o.Add("unread", s.Unread)
	o.Add("assumed", plan.Assumed)
	var roots, offers []string
	for _, p := range plan.Plugins {
		roots = append(roots, p.Root)
		if offer := p.Offer; offer != nil {
			offers = append(offers, fmt.Sprintf("%s → %s at %s, by %q", p.Version, offer.Version, offer.Root,
				offer.Command))
		}
	}
	o.Add("plugins", roots)
	o.Add("offers", offers)
	o.Add("offers plugins", plan.OffersPlugins)
	o.Add("recorded", plan.Recorded)
	o.Add("instructions", plan.Instructions)
	if plan.Switches != nil {
		switches := *plan.Switches
		switches.Pinned = slices.Sorted(slices.Values(switches.Pinned))
		o.Add("switches", switches)
	}
	for _, subagent := range s.Subagents() {
		own, lacks := s.For(&subagent), map[string]string{}
		for i := range own.Copies {
			if r := own.Copies[i].RestrictionIn(&subagent); r != nil {
				lacks[own.Copies[i].Name] = fmt.Sprintf("%s (%s:%d)", r.Message, r.Path, r.Line)
			}
		}
		o.Add("sub-agent "+subagent.Name, struct {
			At               string
			Listed, Preloads []string
			Lacks            map[string]string
			Bundled, Limit   int
		}{
			fmt.Sprint(subagent.Path, ":", subagent.Line), names(own.Listed), names(own.Preloads()), lacks,
			len(own.Bundled), cmp.Or(own.Budget, &loader.Budget{}).Limit,
		})
	}
}

// describeSwitching reads set=SCOPE WISH…, where a wish is NAME:STATE, and then any of :plugin, :insists and :PATH.
func describeSwitching(t *testing.T, c Case, switches *loader.Switches) []string {
	words := c.Words("set")
	at := slices.IndexFunc(switches.Scopes, func(s loader.Scope) bool { return s.Name == words[0] })
	if at < 0 {
		t.Fatalf("%s has no scope %s", c.Agent, words[0])
	}
	var wishes []loader.Wish
	for _, word := range words[1:] {
		parts := strings.Split(word, ":")
		wishes = append(wishes, loader.Wish{
			Name: parts[0], State: loader.State(parts[1]),
			IsPlugin: slices.Contains(parts, "plugin"), Insists: slices.Contains(parts, "insists"),
			Files: slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part[0] != '/' }),
		})
	}
	files, out := map[string]*loader.SettingsFile{}, Output{}
	switches.Write(switches.Scopes[at], wishes, func(path string) *loader.SettingsFile {
		if text := c.Machine[path]; files[path] == nil {
			files[path] = &loader.SettingsFile{Path: path, Before: text, After: text}
		}
		return files[path]
	})
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if file := files[path]; file.Err != nil {
			out.Add(path+" is refused", file.Err)
		} else if file.After != file.Before || file.Lines != nil {
			out = append(out, path+" = "+quote(file.After))
			out.Add("changes", file.Lines)
		}
	}
	return out
}

// describeLogs reads the logs of the folder /work, for a library that has the skills pdf and zip in /work/skills.
func describeLogs(t *testing.T, c Case) (out []string) {
	agent, err := loader.ParseAgent(c.Agent)
	must(t, err)
	top := c.OnDisk(t)
	lines := logs.NewLines(t.Context(), logs.Interest{
		Wants:   func(dir string) bool { return dir == "/work" },
		Folders: logs.NewSkillFolders([]string{"/work/skills/pdf", "/work/skills/zip"}),
	})
	getenv := func(name string) string { return strings.ReplaceAll(c.Machine["$"+name], "$TOP", top) }
	for _, file := range agent.Log.Find(loader.Environment{Home: top + "/home", Getenv: getenv}) {
		name := strings.TrimPrefix(file.Path, top)
		if file.MayBeOf != nil && !file.MayBeOf("/work") {
			name += ", of another folder"
		}
		out = append(out, name)
		for _, field := range Fields(lines.Read(file, agent.Log.Read)) {
			out = append(out, "  "+field)
		}
	}
	return out
}
