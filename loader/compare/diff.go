package compare

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff is what a deploy changes for the model.
type Diff struct {
	Changes []Change
	// PromptBefore has the paths of sources that merely moved rewritten to where they are now.
	PromptBefore, PromptAfter string
	// Unified is the diff of the two prompts, or "".
	Unified string
	// Uncompared names what may differ and was not compared, each as a noun phrase.
	Uncompared []string
}

// Empty reports whether nothing changed.
func (d *Diff) Empty() bool { return len(d.Changes) == 0 && d.Unified == "" }

// Lists compares two lists, each from NewList or ParseList.
func Lists(before, after *List) *Diff {
	sources := pairSources(before.Sources, after.Sources, before.SameCheckout)
	c := comparison{before: before, after: after, sources: sources, detailed: after.Read != nil}
	diff := &Diff{Changes: c.run(), PromptBefore: relocatedPrompt(before, after, sources), PromptAfter: *after.Prompt}
	diff.Unified = Unified(diff.PromptBefore, diff.PromptAfter)
	if c.detailed && !before.HasFiles {
		c.leaveOut("supporting files and other keys, since the list was saved without them")
	}
	for _, phrase := range slices.Concat(before.Unread, after.Unread) {
		c.leaveOut(phrase)
	}
	diff.Uncompared = slices.Sorted(slices.Values(c.uncompared))
	return diff
}

// Hunks is Unified without its two header lines.
func Hunks(before, after string) string {
	return strings.TrimPrefix(Unified(before, after), "--- before\n+++ after\n")
}

// Unified is the diff of two texts, with no remark on a last line feed that both lack.
func Unified(before, after string) string {
	if before == after {
		return ""
	}
	if !strings.HasSuffix(before, "\n") && !strings.HasSuffix(after, "\n") {
		before, after = endLine(before), endLine(after)
	}
	return udiff.Unified("before", "after", before, after)
}

func endLine(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}

// relocatedPrompt rewrites the earlier prompt as if it had been made in the later checkout.
func relocatedPrompt(before, after *List, sources sourcePairs) string {
	was := printedFolders(before)
	is := printedFolders(after)
	var replacements []string
	for i, j := range sources {
		if j < 0 {
			continue
		}
		from, to := before.Sources[i].Path, after.Sources[j].Path
		if from != to {
			replacements = append(replacements, "**: `"+from+"`", "**: `"+to+"`")
		}
		if was[i] != "" && is[j] != "" && was[i] != is[j] {
			for _, opening := range []string{"`", ">", "\n", "file: "} {
				replacements = append(replacements, opening+was[i], opening+is[j])
			}
		}
	}
	if replacements == nil {
		return *before.Prompt
	}
	return strings.NewReplacer(replacements...).Replace(*before.Prompt)
}

// printedFolders gives each source's path as it stands in the paths of its skills.
func printedFolders(list *List) map[int]string {
	folders := map[int]string{}
	for _, skill := range list.Skills {
		if folder, ok := strings.CutSuffix(skill.Path, skill.RelativePath); ok {
			folders[*skill.SourceIndex] = folder
		}
	}
	return folders
}
