package ui

import (
	"errors"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/report"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// roomyHeight is the height from which a grouped list leaves room for what was assumed.
const roomyHeight = 30

// noticeRows are the notices that there is room for under the header. Those on what was assumed go with the
// first key. The help has them all, in full.
func (s *session) noticeRows() []string {
	room, notices := s.height/6, s.notices()
	if s.hasInput {
		notices = notices[:len(notices)-len(s.lib.setup.Notices)]
	}
	// A short screen needs the rows for its groups, and the header names the agent already.
	if choice := s.lib.setup.Choice.Project.Notice; s.height < roomyHeight && s.loaded() &&
		s.lib.shown.namespaces.HasPluginsOrPacks() {
		notices = slices.DeleteFunc(notices, func(notice string) bool { return notice == s.assumption(choice) })
	}
	var rows []string
	for i, notice := range notices {
		wrapped := text.Wrap(notice, max(s.width-2, 1))
		left := room - len(rows)
		if left <= 0 {
			break
		}
		if len(wrapped) > left || len(wrapped) == left && i+1 < len(notices) {
			wrapped = wrapped[:left]
			wrapped[left-1] = text.Spread(wrapped[left-1], s.Muted.Render(" ? shows all"), max(s.width-2, 1))
		}
		rows = append(rows, wrapped...)
	}
	if bar := s.budgetBar(); bar != "" && room > 0 {
		rows = append([]string{bar}, rows...)
	}
	for i, row := range rows {
		rows[i] = text.Fit(" "+row, s.width)
	}
	return rows
}

// notices are the things to know about the whole view, gravest first.
func (s *session) notices() (lines []string) {
	if s.loaded() {
		lines = slices.Concat(s.doubtNotice(), s.trialNotice(), s.orderNotice(), s.diffNotices(), s.patternNotice(),
			s.staleNotice())
	}
	if err := s.lib.watching.trouble(); err != nil {
		lines = append(lines, s.Warning.Render("! "+err.Error()))
	}
	for _, notice := range s.lib.setup.Notices {
		lines = append(lines, s.assumption(notice))
	}
	return lines
}

func (s *session) assumption(notice string) string {
	return s.Note.Render("· ") + text.Hang + s.Note.Render(text.Brief(notice, 600))
}

func (s *session) doubtNotice() []string {
	doubt := s.lib.shown.doubt
	if doubt == nil {
		return nil
	}
	cause := text.Brief(doubt.Error(), 600)
	if errors.Is(doubt, loader.ErrIncomplete) {
		return []string{s.Bad.Render("✗ "+cause) + s.Muted.Render(" · r tries again")}
	}
	return []string{s.Bad.Render("✗ the agent would not send this prompt: " + cause)}
}

func (s *session) orderNotice() []string {
	if s.lib.order.custom() == nil {
		return nil
	}
	changed := text.Count(len(s.lib.shown.winnerChanges), "winner") + " changed"
	return []string{s.Warning.Bold(true).Render("⇅ trial order") + s.Warning.Render(": "+changed) +
		s.Muted.Render(" · w writes it, 0 resets, y on Layers copies the command")}
}

func (s *session) diffNotices() []string {
	compared := s.lib.shown.compared
	if compared == nil {
		return nil
	}
	line := text.Count(len(compared.Changes), "change") + " against " +
		text.Line(config.Redact(s.lib.setup.Settings.Typed.Against))
	if cost := s.lib.cost; cost != nil {
		line += ", " + report.TokenChange(cost.Total-compared.addedTokens, cost.Total)
	}
	alarm, keys := report.Uncompared(compared.Uncompared), " · d lists them"
	if compared.unasked > 0 {
		alarm = "; " + text.Number(compared.unasked) + " in what runs unasked" + alarm
	}
	if compared.ofPlugins > 0 {
		keys = " · d lists those in skills, P the " + text.Number(compared.ofPlugins) + " beside them"
	}
	return []string{s.Note.Render("~ "+line) + s.Warning.Render(alarm) + s.Muted.Render(keys)}
}

func (s *session) patternNotice() []string {
	patterns := s.lib.shown.patterns
	if patterns == nil {
		return nil
	}
	return []string{s.Warning.Render("○ skills lie deeper than the agent looks") +
		s.Muted.Render(" · W adds "+text.Brief(strings.Join(patterns, " "), 300)+" as sources")}
}

func (s *session) staleNotice() []string {
	stale := s.lib.shown.stale
	if len(stale) == 0 {
		return nil
	}
	line := "≠ the thread's cached list differs from its files in " + text.Count(len(stale), "skill")
	return []string{s.Warning.Render(line) + s.Muted.Render(" · ? lists them")}
}
