package report

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/usage"
	"github.com/skillscope/skillscope/prompt/tokens"
	"github.com/skillscope/skillscope/ui/internal/agentlog"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// Ago says how long before now a moment was.
func Ago(at, now time.Time) string {
	switch age := now.Sub(at); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return text.Count(int(age.Minutes()), "minute") + " ago"
	case age < 48*time.Hour:
		return text.Count(int(age.Hours()), "hour") + " ago"
	default:
		return text.Count(int(age.Hours()/24), "day") + " ago"
	}
}

// LastUse fits a column of LastUseWidth. A skill with no use is "never" only where that is sure.
func LastUse(skill usage.Skill, isNeverUsed bool, now time.Time) string {
	switch age := now.Sub(cmp.Or(skill.LastUsed, skill.LastUncounted)); {
	case isNeverUsed:
		return "never"
	case !skill.IsUsed():
		return "?"
	case skill.Uses() == 0 && skill.Elsewhere > 0:
		return "other"
	case age < time.Hour:
		return "now"
	case age < 24*time.Hour:
		return fmt.Sprintf("%.0fh", math.Floor(age.Hours()))
	case age >= 1000*24*time.Hour:
		return "old"
	default:
		return fmt.Sprintf("%.0fd", math.Floor(age.Hours()/24))
	}
}

// LastUseWidth is the room that LastUse needs.
const LastUseWidth = 6

// Trend draws a bar for each part of the period.
func Trend(skill usage.Skill) string {
	bars, most := []rune("▁▂▃▄▅▆▇"), slices.Max(skill.Trend[:])
	if most == 0 {
		return strings.Repeat(" ", len(skill.Trend))
	}
	var trend strings.Builder
	for _, uses := range skill.Trend {
		trend.WriteRune(bars[(uses*(len(bars)-1)+max(most, 3)-1)/max(most, 3)])
	}
	return trend.String()
}

func times(n int) string {
	if n == 1 {
		return "once"
	}
	return text.Number(n) + " times"
}

// Period says what a history rests on.
func Period(h *usage.History) string {
	line := text.Count(h.Conversations, "conversation") + " in " +
		text.Count(int(math.Round(h.Scope.Now.Sub(h.Scope.Since).Hours()/24)), "day")
	if h.KeptDays > 0 {
		line += ", though " + h.Agent.Title + " keeps its logs for only " + text.Count(h.KeptDays, "day")
	}
	if h.IsMadeUp {
		line += ", made up for the demo"
	}
	return line
}

// Doubt says why a use may have been missed, or is "".
func Doubt(h *usage.History) string {
	var doubts []string
	counts := map[string]int{}
	for _, reason := range h.Unread {
		counts[reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		doubts = append(doubts, text.Count(counts[reason], "log")+" unread ("+reason+")")
	}
	if h.UnreadElsewhere > 0 {
		doubts = append(doubts, text.Count(h.UnreadElsewhere, "log")+" of other projects unread")
	}
	if h.Unproven != nil {
		doubts = append(doubts, "no use at all was seen under release "+text.Brief(text.List(h.Unproven), 200)+
			", which may log uses in a new way")
	}
	return strings.Join(doubts, "; ")
}

// Evidence shows what the logs say of a skill, and the likely cause if it is not used.
func (w Writer) Evidence(e *agentlog.Evidence) []string {
	if e == nil {
		return nil
	}
	if e.Conversations == 0 && !e.IsUsed() {
		return []string{w.Field("use", w.Muted.Render(cmp.Or(Doubt(e.History), "not known: "+e.Agent.Title+
			" has logged no conversation in this project lately")))}
	}
	lines := []string{w.Field("use", w.uses(e))}
	if e.Agent.Log.HasListing || e.IsMadeUp {
		listed := fmt.Sprintf("in %s of %s", text.Number(e.Listed), Period(e.History))
		if e.Listed > 0 && e.Described == e.Listed {
			listed += "; always with its description"
		} else if e.Listed > 0 {
			listed += "; with its description in " + text.Number(e.Described)
		}
		lines = append(lines, w.Field("listed", listed))
	}
	if !e.IsUsed() {
		lines = append(lines, w.Field("likely", whyUnused(e)))
	}
	if doubt := Doubt(e.History); doubt != "" {
		lines = append(lines, w.Field("", w.Warning.Render("? "+doubt)))
	}
	return lines
}

func (w Writer) uses(e *agentlog.Evidence) string {
	var parts []string
	if e.ByModel > 0 {
		parts = append(parts, times(e.ByModel)+" by the model")
	}
	if e.ByUser > 0 {
		parts = append(parts, times(e.ByUser)+" by you")
	}
	line := "none seen here"
	if e.IsNeverUsed {
		line = w.Warning.Render("never used")
	} else if parts != nil {
		line = w.Accent.Render(Trend(e.Skill)) + " " + text.List(parts) + ", last " + Ago(e.LastUsed, e.Scope.Now)
	} else if e.IsUsed() && e.Elsewhere == 0 {
		line = "last " + Ago(e.LastUncounted, e.Scope.Now) + ", by an older log or the agent's own record"
	}
	if e.Elsewhere > 0 {
		line += "; " + times(e.Elsewhere) + " in other projects, last " + Ago(e.LastElsewhere, e.Scope.Now)
	}
	return line
}

func whyUnused(e *agentlog.Evidence) string {
	hasListing := e.Agent.Log.HasListing || e.IsMadeUp
	switch {
	case e.IsTouched:
		return "it may be in use: a tool call has named a path in its folder"
	case e.IsNew && e.Listed == 0:
		return "too new to tell: its file is newer than the last conversation"
	case hasListing && e.Listed == 0 && e.WithoutListing > 0:
		return "not known: no listing was found in " + text.Count(e.WithoutListing, "conversation")
	case hasListing && e.Listed == 0 && len(e.Unread) == 0:
		return "it was never listed, so the model could not pick it"
	case e.Listed > 0 && e.Described*2 < e.Listed:
		return "it was listed without its description in " + text.Count(e.Listed-e.Described, "conversation") +
			", so the model saw only its name"
	case e.Rival != "":
		return "its rival " + Name(e.Rival) + " takes the requests: that was used " + times(e.RivalUses)
	case !hasListing:
		return "not known: " + e.Agent.Title + " does not log what it lists (" + Period(e.History) + ")"
	case e.Listed < usage.Enough:
		return fmt.Sprintf("too early to tell: it takes %d conversations that list it", usage.Enough)
	case !e.IsNeverUsed:
		return "not known: a use could have been missed"
	}
	return "no request has needed it, or its description does not say when to use it"
}

// UnusedCost is the listed skills that have no use on record, and their tokens.
type UnusedCost struct {
	period                                   string
	never, neverTokens, unseen, unseenTokens int
}

// CountUnused is nil where no use is known.
func CountUnused(tally *usage.Tally, snapshot *loader.Snapshot, cost *tokens.Breakdown) *UnusedCost {
	if !tally.IsKnown() {
		return nil
	}
	u := &UnusedCost{period: Period(tally.History)}
	for _, c := range snapshot.Listed {
		if tally.IsNeverUsed(snapshot, c) {
			u.never, u.neverTokens = u.never+1, u.neverTokens+cost.BySkill[c.Skill]
		} else if tally.IsUnused(c.Name) {
			u.unseen, u.unseenTokens = u.unseen+1, u.unseenTokens+cost.BySkill[c.Skill]
		}
	}
	return u
}

// Unused says how many tokens go to the skills that have no use on record.
func (w Writer) Unused(u *UnusedCost) []string {
	if u == nil {
		return nil
	}
	var parts []string
	if u.never > 0 {
		parts = append(parts, w.Warning.Render(Tokens(u.neverTokens))+" go to "+text.Count(u.never, "skill")+
			" never used")
	}
	if u.unseen > 0 {
		parts = append(parts, Tokens(u.unseenTokens)+" go to "+text.Count(u.unseen, "skill")+
			" with no use seen, and too little known to say never")
	}
	return []string{w.Field("unused", cmp.Or(strings.Join(parts, "; "), "none: each listed skill has been used")+
		w.Muted.Render(" ("+u.period+")"))}
}

func (w Writer) asSent(sent *agentlog.AsSent) string {
	if sent.MayBeStale {
		return w.Warning.Render("? as sent")
	}
	return w.Good.Render("✓ as sent")
}

// SentMark says in a few words whether the preview is what the agent last sent.
func (w Writer) SentMark(sent *agentlog.AsSent, now time.Time) string {
	if sent.Empty() {
		return w.asSent(sent) + w.Muted.Render(" "+Ago(sent.Time, now)+" by "+text.Brief(sent.Release, 30))
	}
	return w.SentInBrief(sent)
}

// SentInBrief is SentMark without the time and the release.
func (w Writer) SentInBrief(sent *agentlog.AsSent) string {
	switch {
	case sent.Empty():
		return w.asSent(sent)
	case sent.DiffersOnlyByUse():
		return w.Muted.Render("≈ as sent, but for later uses")
	}
	return w.Warning.Render("≠ " + text.Count(len(sent.Changes), "change") + " since sent")
}

// Sent says that in full, with what the log contradicts. More tells where the changes are listed, or is "".
func (w Writer) Sent(sent *agentlog.AsSent, now time.Time, more string) []string {
	when := " " + Ago(sent.Time, now) + " (" + sent.Time.Local().Format("2 Jan 15:04") + ") by " + sent.Agent.Title +
		" " +
		text.Brief(sent.Release, 30)
	line := w.asSent(sent) + when
	if sent.DiffersOnlyByUse() {
		line = w.Muted.Render("≈ as sent") + when + w.Muted.Render(", but "+agentlog.UsedSince)
	} else if !sent.Empty() {
		line = w.Warning.Render("≠ "+text.Count(len(sent.Changes), "change")) + " from what was sent" + when +
			w.Muted.Render(more)
	}
	lines := []string{w.Field("log", line+w.Warning.Render(Uncompared(sent.Uncompared)))}
	for _, contradiction := range sent.Contradictions {
		lines = append(lines, w.Field("", w.Warning.Render("! "+text.Brief(contradiction, longestValue))))
	}
	return lines
}

// Unexplained offers a report of the differences that have no cause. It holds no name, path or text of the user's.
func (w Writer) Unexplained(sent *agentlog.AsSent) []string {
	const mostShown = 10
	if sent.Unexplained == nil {
		return nil
	}
	lines := append(w.Heading("A fault in skillscope"),
		"No cause was found for "+text.Count(len(sent.Unexplained), "difference")+
			". Please report these lines, which hold no private text:", "",
		fmt.Sprintf("  %s, logged by release %s; %d entries in %d characters", sent.Agent, text.Brief(sent.Release, 30),
			len(sent.Entries), sent.Characters))
	for _, line := range sent.Unexplained[:min(len(sent.Unexplained), mostShown)] {
		lines = append(lines, "  "+line)
	}
	return lines
}
