package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/match"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/edit"
	"github.com/skillscope/skillscope/ui/internal/switches"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// State writes a skill's state in words.
func State(state loader.State) string { return strings.ReplaceAll(string(state), "-", " ") }

// Tried counts the wishes of a trial by state.
func Tried(trial *switches.Trial) string {
	skills, plugins := map[loader.State]int{}, map[loader.State]int{}
	for _, wish := range trial.Changed {
		if wish.IsPlugin {
			plugins[wish.State]++
		} else {
			skills[wish.State]++
		}
	}
	var parts []string
	for _, state := range []loader.State{loader.StateOff, loader.StateNameOnly, loader.StateOn} {
		if skills[state] > 0 && len(trial.Files) > 0 {
			parts = append(parts, text.Number(skills[state])+" "+State(state))
		}
		if plugins[state] > 0 && len(trial.Files) > 0 {
			parts = append(parts, text.Count(plugins[state], "plugin")+" "+State(state))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no change")
}

// Obstacles says what keeps some wishes from coming about.
func (w Writer) Obstacles(trial *switches.Trial) (lines []string) {
	const mostShown = 5
	for _, obstacle := range trial.Obstacles[:min(len(trial.Obstacles), mostShown)] {
		lines = append(lines, w.Warning.Render("! ")+text.Hang+w.Warning.Render(text.Brief(obstacle, longestValue)))
	}
	if more := len(trial.Obstacles) - mostShown; more > 0 {
		lines = append(lines, w.Warning.Render("! and "+text.Number(more)+" more"))
	}
	return lines
}

// Trial shows the keys that change in each file, and nothing else of it. A plan's are grouped by reason.
func (w Writer) Trial(trial *switches.Trial, unit string) (lines []string) {
	groups, wishes := switches.Grouped(trial.Changed), map[string]switches.Wish{}
	// placeOf has the number of each key's group, and its place there.
	placeOf := map[string][2]int{}
	for number, group := range groups {
		for place, wish := range group {
			for _, key := range append(slices.Clip(wish.Files), wish.Name) {
				wishes[key], placeOf[key] = wish, [2]int{number, place}
			}
		}
	}
	changes := trial.Changes()
	for number, group := range groups {
		if group[0].Reason != "" {
			lines = append(lines, "", w.GroupHeading(group, unit))
		}
		for i, file := range trial.Files {
			own := slices.DeleteFunc(slices.Clone(file.Lines), func(line loader.SettingsLine) bool {
				return placeOf[line.About][0] != number
			})
			slices.SortStableFunc(own,
				func(a, b loader.SettingsLine) int { return placeOf[a.About][1] - placeOf[b.About][1] })
			if len(own) > 0 {
				lines = append(lines, w.settingsFile(file, changes[i]))
			}
			for _, line := range own {
				lines = append(lines, w.DiffLine(line.Text)+w.proposal(wishes[line.About], line))
			}
		}
	}
	for _, file := range trial.Files {
		if file.WouldBeCommitted {
			name := w.Path(filepath.ToSlash(file.Path))
			lines = append(lines, w.Warning.Render("! ")+text.Hang+"git does not ignore "+name+
				", which is only yours; add it to .gitignore before you commit")
		}
	}
	return lines
}

func (w Writer) settingsFile(file switches.File, change edit.Change) string {
	remark := "the " + file.Scope.Name + " scope"
	if file.Scope.Name == "user" {
		remark += ", for all your projects"
	}
	if change.IsNew {
		remark += "; a new file"
	} else if change.Deletes {
		remark += "; it has nothing else, and is deleted"
	}
	return w.Strong.Render(w.Path(change.Path)) + w.Muted.Render(" ("+remark+")")
}

func (w Writer) proposal(wish switches.Wish, line loader.SettingsLine) string {
	if wish.Reason == "" || line.Text[0] != '+' {
		return ""
	}
	return w.Muted.Render("  # saves " + strings.TrimSuffix(text.Number(wish.Saving)+"; "+Name(wish.Detail), "; "))
}

// Rivals shows groups of rivals, with each skill's cost and use. The tally may be nil.
func (w Writer) Rivals(groups []match.Group, snapshot *loader.Snapshot, cost *tokens.Breakdown,
	tally *usage.Tally) (lines []string) {
	if groups == nil {
		return []string{w.Good.Render("✓") + " no two skills are copies or close rivals"}
	}
	nameWidth, sourceWidth, skills := len("NAME"), len("SOURCE"), 0
	for _, group := range groups {
		for _, member := range group.Members {
			nameWidth = max(nameWidth, min(text.Width(Name(member.Skill.Name)), longestValidName))
			sourceWidth = max(sourceWidth, min(text.Width(Name(snapshot.Sources[member.Skill.Source].Title)),
				widestColumn))
			skills++
		}
	}
	row := func(name, source, alike, size, uses string) string {
		if !tally.IsKnown() {
			uses = ""
		}
		return strings.TrimRight(padded(name, nameWidth)+padded(source, sourceWidth)+text.Right(alike, 5)+
			text.Right(size, 8)+text.Right(uses, 6), " ")
	}
	lines = []string{w.Muted.Render(row("NAME", "SOURCE", "ALIKE", "TOKENS", "USES"))}
	for _, group := range groups {
		for _, member := range group.Members {
			c := member.Skill
			lines = append(lines, row(w.Strong.Render(Name(c.Name)), Name(snapshot.Sources[c.Source].Title),
				fmt.Sprintf("%.0f%%", 100*member.Likeness), text.Number(cost.Need(c.Skill)),
				text.Number(tally.Of(c.Name).Uses())))
		}
		lines = append(lines, "")
	}
	return append(lines, text.Count(skills, "skill")+" in "+text.Count(len(groups), "group")+
		w.Muted.Render("; ALIKE is the share of words with the closest in its group"))
}

// Dependencies says what names the skills that are being switched off.
func (w Writer) Dependencies(all []switches.Dependency) (lines []string) {
	const mostShown = 10
	for _, d := range all[:min(len(all), mostShown)] {
		lines = append(lines, w.Warning.Render("! ")+text.Hang+w.Strong.Render(Name(d.Skill))+" is named by "+
			Name(text.FirstFew(d.NamedBy))+", which may depend on it")
	}
	if more := len(all) - mostShown; more > 0 {
		lines = append(lines, w.Warning.Render("! ")+"and so are "+text.Number(more)+" more")
	}
	return lines
}
