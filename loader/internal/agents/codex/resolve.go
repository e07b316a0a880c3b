package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

// bundledSkill is a skill of release 0.177.3's own, by its size alone.
type bundledSkill struct {
	name string
	// length is that of its description. The counts of tokens are of its entry, with the description and without.
	length, tokens, bareTokens int
}

// bundledSkills stand in for the files until the agent's first start has written them.
var bundledSkills = []bundledSkill{
	{"imagegen", 570, 126, 16}, {"openai-docs", 624, 146, 20}, {"skill-creator", 106, 36, 19},
	{"skill-installer", 225, 69, 19},
}

// line is an entry of the listing: a candidate's, or a bundled skill's.
type line struct {
	candidate *agent.Candidate
	bundled   bundledSkill
	// root is the folder that gets an alias, and order its place among those.
	name, description, path, root string
	order                         int
	// kept is the bytes of the description that are sent.
	kept    int
	omitted bool
}

func (l *line) text() string {
	if l.kept == 0 {
		return "- " + l.name + ": (file: " + l.path + ")"
	}
	return "- " + l.name + ": " + l.description[:l.kept] + " (file: " + l.path + ")"
}

func (c codex) Resolve(catalog *agent.Catalog) agent.Resolution {
	lines := append(c.unwrittenLines(catalog), ownLines(catalog)...)
	for _, l := range lines {
		if c.settings.omitsDescriptions.Value {
			l.description = ""
		}
	}
	chosen := c.settings.render(lines, *c.settings.budget(catalog.ContextWindow))
	resolution := agent.Resolution{Preface: chosen.preface(), Budget: &chosen.budget}
	causes := c.causes(resolution.Budget)
	for _, l := range chosen.lines {
		switch {
		case l.candidate != nil:
			l.candidate.Restriction = causes.of(l)
			if l.omitted || l.kept < len(l.description) {
				whole := *l
				whole.kept = len(l.description)
				l.candidate.Uncut = whole.text()
			}
		case !l.omitted:
			size := l.bundled
			tokens := size.bareTokens + (size.tokens-size.bareTokens)*l.kept/size.length
			resolution.Bundled = append(resolution.Bundled,
				agent.Bundled{Name: l.name, Characters: len(l.text()), Tokens: tokens})
		}
		if l.candidate != nil && !l.omitted {
			l.candidate.Entry = &agent.Entry{Text: l.text(), Description: l.description[:l.kept]}
			resolution.Listed = append(resolution.Listed, l.candidate)
		}
	}
	resolution.Unexamined = overfull(catalog)
	return resolution
}

// overfull names the sources with more skills than the agent's search has folders.
func overfull(catalog *agent.Catalog) (phrases []string) {
	const mostFolders = 2000
	for source, candidates := range catalog.FromLast {
		if len(candidates) >= mostFolders {
			phrases = append(phrases,
				"which skills of "+source.Path+" lie beyond the 2,000 folders that the agent searches")
		}
	}
	return phrases
}

// ownLines returns a line for every copy that the model may see, even where names repeat. A file that two paths lead to
// gets one line, under the earliest source and then the shallowest path.
func ownLines(catalog *agent.Catalog) (lines []*line) {
	met := make([]*agent.Candidate, len(catalog.Candidates))
	for i := range met {
		met[i] = &catalog.Candidates[i]
	}
	slices.SortStableFunc(met, func(a, b *agent.Candidate) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), strings.Count(a.Relative, "/")-strings.Count(b.Relative, "/"))
	})
	first := make(map[string]*agent.Candidate, len(met))
	for _, c := range met {
		c.ShadowedBy = first[c.RealPath]
		if c.ShadowedBy != nil {
			continue
		}
		first[c.RealPath] = c
		if !c.Restriction.KeepsBack() {
			root := strings.TrimSuffix(strings.TrimSuffix(c.Path, c.Relative), "/")
			lines = append(lines, &line{
				candidate: c, name: c.Name, description: c.Description, path: c.Path, root: root,
				order: 2 * int(c.Source),
			})
		}
	}
	shareRoots(catalog, lines)
	scopes := make([]scope, len(catalog.Sources))
	for i, source := range catalog.Sources {
		scopes[i] = roleOf(source).scope
	}
	slices.SortFunc(lines, func(a, b *line) int {
		if order := cmp.Compare(scopes[a.candidate.Source], scopes[b.candidate.Source]); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.name, b.name), strings.Compare(a.candidate.RealPath, b.candidate.RealPath))
	})
	return lines
}

func (c codex) unwrittenLines(catalog *agent.Catalog) (lines []*line) {
	s := c.settings
	if s.noBundled || s.noListing.Outcome != "" || s.unwritten == "" && s.userFile != "" {
		return nil
	}
	root := cmp.Or(s.unwritten, "~/.codex/skills/.system")
	// Its place is after the user's folders, if those are among the sources.
	order := -1
	for i, source := range catalog.Sources {
		if r := roleOf(source); r.scope == user && r.pluginRoot == "" {
			order = 2*i + 1
		}
	}
	for _, skill := range bundledSkills {
		file := root + "/" + skill.name + "/" + walk.SkillFile
		if s.switchedOff(skill.name, file).Outcome == "" {
			lines = append(lines, &line{
				bundled: skill, name: skill.name, description: strings.Repeat(" ", skill.length),
				path: file, root: root, order: order,
			})
		}
	}
	return lines
}

// causes are the restrictions that many lines share.
type causes struct{ omitted, bare, shortened, unsent *fault.Restriction }

func (c codex) causes(budget *agent.Budget) causes {
	all := causes{
		omitted:   budget.Cut(fault.Hidden, "it is left out"),
		bare:      budget.Cut(fault.NameOnly, "its description is removed"),
		shortened: budget.Cut(fault.Shortened, "its description is shortened"),
	}
	if omits := c.settings.omitsDescriptions; omits.Value {
		state := "is on"
		if omits.Path == "" {
			state = "is on by default"
		}
		all.unsent = &fault.Restriction{
			Outcome: fault.NameOnly, ByDefault: true, Path: omits.Path, Line: omits.Line, Placeless: omits.Path == "",
			Message: "the feature omit_skill_descriptions " + state + ", so the model gets no skill's description",
			Fix: "To send descriptions, write in " +
				cmp.Or(omits.Path, "~/.codex/config.toml (or that of CODEX_HOME)") +
				":\n[features]\nomit_skill_descriptions = false",
		}
	}
	return all
}

func (c causes) of(l *line) *fault.Restriction {
	switch {
	case l.omitted:
		return c.omitted
	case l.kept == len(l.description):
		return c.unsent
	case l.kept == 0:
		return c.bare
	}
	return c.shortened
}
