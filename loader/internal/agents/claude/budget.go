package claude

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

const (
	smallWindow, largeWindow = 200_000, 1_000_000
	defaultShare             = 0.01
	defaultDescription       = 1536
	budgetVariable           = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
)

var (
	// olderModel matches those with the small window, whose tokens the agent takes for four characters and not three.
	olderModel = regexp.MustCompile(`claude-(3|(sonnet|haiku)-4|opus-4(-[0-6]|-2025|$))`)
	ownModel   = regexp.MustCompile(`^(|default|best)$|claude|opus|sonnet|haiku|fable`)
)

func (s *settings) longestDescription() int { return cmp.Or(s.maxDescription, defaultDescription) }

func (s *settings) number(variable string) int {
	n, _ := strconv.Atoi(s.env[variable].Value) // the agent ignores anything else
	return max(n, 0)
}

func (s *settings) budget(givenWindow int) *agent.Budget {
	budget := &agent.Budget{Unit: "characters", GoesByUse: true}
	if fixed := s.number(budgetVariable); fixed > 0 {
		budget.Limit, budget.Basis = fixed, "set by "+budgetVariable
		budget.Path, budget.Line = s.env[budgetVariable].Path, s.env[budgetVariable].Line
		return budget
	}
	window, perToken := s.window()
	window, share := cmp.Or(givenWindow, window), cmp.Or(s.share.Value, defaultShare)
	budget.Limit = max(int(float64(window)*float64(perToken)*share), 1)
	budget.Basis = fmt.Sprintf("%.4g%% of a context window of %s tokens", share*100, agent.Number(window))
	if givenWindow == 0 && window > smallWindow {
		budget.SmallerWindow, budget.SmallerLimit = smallWindow, int(smallWindow*float64(perToken)*share)
	}
	budget.Path, budget.Line = s.share.Path, s.share.Line
	return budget
}

// advise says how to get within a budget, once it is known what the listing needs.
func (s *settings) advise(budget *agent.Budget) {
	budget.Raise = fmt.Sprintf("raise %s to %d", budgetVariable, agent.WithMargin(budget.Needed))
	if s.number(budgetVariable) == 0 {
		const steps = 1000
		share := cmp.Or(s.share.Value, defaultShare) * float64(agent.WithMargin(budget.Needed)) / float64(budget.Limit)
		budget.Raise = fmt.Sprintf("raise skillListingBudgetFraction to %g in settings.json",
			min(math.Ceil(share*steps)/steps, 1))
	}
	budget.Fix = agent.FitAdvice + "or " + budget.Raise + "."
}

// aliases gives the family whose variable says which model an alias stands for.
var aliases = map[string]string{
	"opus": "OPUS", "best": "OPUS", "sonnet": "SONNET", "opusplan": "SONNET", "haiku": "HAIKU", "fable": "FABLE",
}

// modelInUse follows an alias, in lower case. The default is Opus with the large window.
func (s *settings) modelInUse() string {
	const large = "[1m]"
	fallback := strings.ToLower(s.env["ANTHROPIC_DEFAULT_MODEL"].Value)
	if fallback == "" || aliases[fallback] != "" {
		fallback = "opus" + large
	}
	model := strings.ToLower(cmp.Or(s.subagentModel, s.env["ANTHROPIC_MODEL"].Value, s.model, fallback))
	alias := strings.TrimSuffix(model, large)
	if meant := s.env["ANTHROPIC_DEFAULT_"+aliases[alias]+"_MODEL"].Value; meant != "" {
		return strings.ToLower(meant) + model[len(alias):]
	}
	return model
}

// window is the model's, with the characters that the agent reckons to a token.
func (s *settings) window() (tokens, perToken int) {
	model := s.modelInUse()
	tokens, perToken = largeWindow, 3
	if olderModel.MatchString(model) {
		perToken = 4
		if !strings.HasSuffix(model, "[1m]") {
			tokens = smallWindow
		}
	}
	if s.isOn("CLAUDE_CODE_DISABLE_1M_CONTEXT") {
		tokens = smallWindow
	}
	if !ownModel.MatchString(model) {
		tokens = cmp.Or(s.number("CLAUDE_CODE_MAX_CONTEXT_TOKENS"), tokens)
	}
	return tokens, perToken
}

// readUsage scores each skill by its uses, which count half after each week, and never less than a tenth.
func (s *settings) readUsage(state *agent.File) {
	const week = 7 * 24 * time.Hour
	s.usage = map[string]float64{}
	for _, skill := range state.Get("skillUsage").Object() {
		age := time.Since(lastUsedAt(skill.Value))
		s.usage[skill.Key] = skill.Get("usageCount").Number() * max(math.Pow(0.5, float64(age)/float64(week)), 0.1)
	}
	s.usageFile = state.Path
}

func lastUsedAt(entry jsonfile.Value) time.Time {
	return time.UnixMilli(int64(entry.Get("lastUsedAt").Number()))
}

// lastUses leaves out the entries with no use, such as the one that each plugin gets when it is first loaded.
func lastUses(record jsonfile.Value) map[string]time.Time {
	last := map[string]time.Time{}
	for _, entry := range record.Object() {
		if entry.Get("usageCount").Number() > 0 {
			last[entry.Key] = lastUsedAt(entry.Value)
		}
	}
	return last
}

func (s *settings) whoIsCut() string {
	if len(s.usage) == 0 {
		return "the most used skills would keep theirs, but no use is recorded yet"
	}
	return "the skills that " + s.usageFile + " records as most used keep theirs"
}
