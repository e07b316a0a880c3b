package capture

import (
	"slices"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/compare"
	"github.com/skillscope/skillscope/prompt"
	"github.com/skillscope/skillscope/ui/internal/project"
)

// Review compares each section with the preview that it should equal: that of the profile with its sender's name,
// or else the nearest.
func Review(file *File, previews []Preview) Captured {
	review := Captured{Requests: file.Requests, Unread: slices.Clone(file.Unread)}
	seen := map[string]bool{}
	for _, section := range file.Sections {
		var others []string
		for _, sender := range section.Senders {
			if own := previewOf(sender, previews); own != nil {
				review.Sections = append(review.Sections, sentBy(section, []string{sender}, []Preview{*own}))
			} else {
				others = append(others, sender)
			}
		}
		if others != nil {
			review.Sections = append(review.Sections, sentBy(section, others, previews))
		}
		// Profiles may differ in ways that do not show in the prompt.
		for _, p := range previews {
			seen[p.Profile] = seen[p.Profile] || Compare(section, p).Empty()
		}
	}
	for _, sent := range review.Sections {
		seen[sent.Profile] = true
	}
	for _, p := range previews {
		isOfThisProgram := slices.ContainsFunc(file.Sections, func(s Section) bool { return s.Format.fits(p) })
		switch {
		case slices.Contains(file.WithoutSection, p.Profile):
			if len(p.Listed) > 0 {
				review.WithoutSection = append(review.WithoutSection, p.Profile)
			}
		case !seen[p.Profile] && isOfThisProgram:
			review.Unread = append(review.Unread, "no section was sent for the profile "+p.Profile)
		}
	}
	return review
}

// previewOf is the profile that has a sub-agent's name, or nil.
func previewOf(sender string, previews []Preview) *Preview {
	at := slices.IndexFunc(previews, func(p Preview) bool { return p.Profile == sender })
	if at < 0 || sender == "" {
		return nil
	}
	return &previews[at]
}

// sentBy compares a section with the nearest of some previews.
func sentBy(section Section, senders []string, previews []Preview) Sent {
	sent := Sent{
		Senders: senders, Tokens: section.Tokens, RequestTokens: section.RequestTokens, Pinned: section.Pinned,
		Skills: len(section.Format.Entries(section.Text)),
	}
	for _, location := range section.Format.Locations(section.Text) {
		sent.Sources = append(sent.Sources, location.Path)
	}
	for _, p := range previews {
		if diff := Compare(section, p); sent.Diff == nil || distance(diff) < distance(sent.Diff) {
			sent.Diff, sent.Profile = diff, p.Profile
		}
	}
	return sent
}

// Against compares one preview with the section that is its own: that of the sub-agent with its profile's name, or
// else the nearest. Profiles are all those of the project.
func (f *File) Against(preview Preview, profiles []string) *compare.Diff {
	var nearest *compare.Diff
	chosen := slices.IndexFunc(f.Sections, func(s Section) bool {
		return preview.Profile != "" && slices.Contains(s.Senders, preview.Profile)
	})
	if chosen >= 0 {
		nearest = Compare(f.Sections[chosen], preview)
	} else {
		for i, section := range f.Sections {
			if diff := Compare(section, preview); nearest == nil || distance(diff) < distance(nearest) {
				nearest, chosen = diff, i
			}
		}
	}
	for i, section := range f.Sections {
		hasProfile := slices.ContainsFunc(section.Senders, func(sender string) bool {
			return slices.Contains(profiles, sender) || sender == "" && len(profiles) > 1
		})
		if i != chosen && !hasProfile {
			nearest.Uncompared = append(nearest.Uncompared, "the section of "+section.Sender()+", which has no profile")
		}
	}
	return nearest
}

// Captured is a capture, compared with the project's previews.
type Captured struct {
	Sections []Sent
	Requests int
	// WithoutSection names the profiles that have skills, and whose sub-agent sent none.
	WithoutSection []string
	// Unread says what the capture may have missed, each as a clause.
	Unread []string
}

// Differences counts the senders that did not send what their preview shows.
func (c Captured) Differences() int {
	count := len(c.WithoutSection)
	for _, sent := range c.Sections {
		if !sent.Empty() {
			count++
		}
	}
	return count
}

// Sent is a captured section, compared with one profile's preview.
type Sent struct {
	*compare.Diff
	Profile string
	// Senders are the sub-agents that sent it; "" is the main agent.
	Senders, Pinned, Sources      []string
	Skills, Tokens, RequestTokens int
}

// PreviewOf is a set-up's snapshot as a capture is compared with it.
func PreviewOf(setup *project.Setup, snapshot *loader.Snapshot) Preview {
	return Preview{
		Snapshot: snapshot, Profile: setup.ProfileName(), Text: prompt.Render(snapshot, setup.Wording).Text,
		HasWording: setup.Fidelity.HasWording || setup.Fidelity.Template != "",
	}
}
