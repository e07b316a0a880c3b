package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/plugin"
)

// settings are those that bear on skills, from all levels. Nothing else is kept of the files.
type settings struct {
	overrides map[string]agent.Setting[string]
	env       map[string]agent.Setting[string]
	// model is the setting, and subagentModel that of the sub-agent that these settings are for.
	// definedModel is the one that its file names, if any.
	model, subagentModel, definedModel string
	// denied are the rules of permissions.deny.
	denied []agent.Setting[string]
	share  agent.Setting[float64]
	// maxDescription is 0 unless it is set.
	maxDescription int
	noBundled      bool
	// noSkills is set where the model gets no listing, and pluginsOnly where only managed skills and plugins load.
	noSkills, pluginsOnly fault.Restriction

	plugins []agent.Keyed[bool]
	// marketplaces has the folder of each that a setting declares and that is used in place.
	marketplaces map[string]string

	// mainAgent is the definition that the setting "agent" puts in the place of the agent's own.
	mainAgent agent.Setting[string]
	keptDays  int
	// noAccountSkills and noAccountPlugins are set where those are not synced, and hasKeyHelper where a script gives
	// an API key.
	noAccountSkills, noAccountPlugins fault.Restriction
	hasKeyHelper                      bool
	account                           *account

	usage     map[string]float64
	usageFile string
}

const (
	nameOnly      = "name-only"
	subagentModel = "CLAUDE_CODE_SUBAGENT_MODEL"
	seedVariable  = "CLAUDE_CODE_PLUGIN_SEED_DIR"
)

var (
	overrideValues = []string{"on", nameOnly, "user-invocable-only", "off"}
	variables      = []string{
		budgetVariable, "ANTHROPIC_MODEL", "CLAUDE_CODE_DISABLE_1M_CONTEXT", "CLAUDE_CODE_MAX_CONTEXT_TOKENS",
		"CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "CLAUDE_CODE_DISABLE_POLICY_SKILLS",
		"CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE", subagentModel, seedVariable, "ANTHROPIC_DEFAULT_MODEL",
		"ANTHROPIC_DEFAULT_OPUS_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_DEFAULT_HAIKU_MODEL",
		"ANTHROPIC_DEFAULT_FABLE_MODEL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN",
		"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
	}
)

func hides(override string) bool { return slices.Contains(overrideValues[2:], override) }

func (s *settings) isOn(variable string) bool { return agent.IsOn(s.env[variable].Value) }

func managedFolder(host *agent.Host) string {
	return host.SystemFolder("/etc/claude-code", "/Library/Application Support/ClaudeCode",
		`C:\Program Files\ClaudeCode`)
}

// readSettings takes the levels in rising priority. Only the local file is also looked for at the repository's root,
// and for a worktree in its main checkout.
func readSettings(host *agent.Host, personal, root string) *settings {
	s := &settings{
		overrides: map[string]agent.Setting[string]{}, env: map[string]agent.Setting[string]{},
		marketplaces: map[string]string{}, keptDays: 30,
	}
	for _, name := range variables {
		s.env[name] = agent.Setting[string]{Value: host.Getenv(name)}
	}
	for _, path := range []string{
		filepath.Join(personal, "settings.json"),
		filepath.Join(host.Dir, ".claude", "settings.json"),
		filepath.Join(host.Dir, ".claude", "settings.local.json"),
		filepath.Join(cmp.Or(root, host.Dir), ".claude", "settings.local.json"),
		filepath.Join(cmp.Or(host.MainCheckout(root), root, host.Dir), ".claude", "settings.local.json"),
	} {
		if file := host.ReadJSON(path, agent.Optional(jsonfile.Strict)); isValid(file) {
			s.take(file)
			// A repository's shared file cannot stop the sync.
			if path != filepath.Join(host.Dir, ".claude", "settings.json") || host.Dir == host.Home {
				s.takeSync(file)
			}
		}
	}
	s.takeManaged(host, filepath.Join(managedFolder(host), "managed-settings.json"))
	dropIns := filepath.Join(managedFolder(host), "managed-settings.d")
	for _, entry := range host.List(dropIns) {
		if filepath.Ext(entry.Name) == ".json" && entry.Name[0] != '.' {
			s.takeManaged(host, filepath.Join(dropIns, entry.Name))
		}
	}
	host.SkipManagedProfile("com.anthropic.claudecode")
	host.SkipIfThere("the policy of your organisation", filepath.Join(personal, "remote-settings.json"))
	s.noBundled = s.noBundled || s.isOn("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")
	if s.isOn("CLAUDE_CODE_SIMPLE") {
		s.noSkills = s.unset("CLAUDE_CODE_SIMPLE")
	}
	return s
}

// unset returns the restriction that a variable puts on skills, with the advice to unset it. The restriction is empty
// if the variable is not on.
func (s *settings) unset(variable string) fault.Restriction {
	if !s.isOn(variable) {
		return fault.Restriction{}
	}
	return s.env[variable].Hides(variable+" is set", "Unset that variable.")
}

func (s *settings) takeManaged(host *agent.Host, path string) {
	file := host.ReadJSON(path, agent.Fatal(jsonfile.Strict))
	file.DropInvalid(isValid)
	s.take(file)
	s.takeSync(file)
	const key = "strictPluginOnlyCustomization"
	value := file.Get(key)
	namesSkills := func(item jsonfile.Value) bool { return item.Text() == "skills" }
	if value.IsTrue() || slices.ContainsFunc(value.Items(), namesSkills) {
		s.pluginsOnly = file.At(value).Hides(key+" allows only managed skills and those of plugins",
			"Ship the skill in a plugin.")
	}
}

func (s *settings) take(file *agent.File) {
	for _, skill := range file.Get("skillOverrides").Object() {
		s.overrides[skill.Key] = agent.Setting[string]{Value: skill.Text(), Place: file.At(skill.Value)}
	}
	for _, variable := range file.Get("env").Object() {
		if slices.Contains(variables, variable.Key) {
			s.env[variable.Key] = agent.Setting[string]{Value: variable.Scalar(), Place: file.At(variable.Value)}
		}
	}
	marketplaces := file.Get("extraKnownMarketplaces")
	if marketplaces.Kind() == jsonfile.Absent {
		marketplaces = file.Get("additionalMarketplaces")
	}
	for _, marketplace := range marketplaces.Object() {
		s.marketplaces[marketplace.Key] = plugin.LocalMarketplace(marketplace.Value)
	}
	for _, rule := range file.Names(file.Get("permissions").Get("deny")) {
		s.denied = append(s.denied, rule)
		if rule.Value == "Skill" || rule.Value == "Skill(*)" {
			s.noSkills = rule.Hides("permissions.deny has "+rule.Value+", so no skill is listed", "Delete that rule.")
		}
	}
	s.plugins = plugin.Switches(s.plugins, file)
	if name := file.Get("agent"); name.Kind() == jsonfile.String {
		s.mainAgent = agent.Setting[string]{Value: name.Text(), Place: file.At(name)}
	}
	s.keptDays = cmp.Or(int(file.Get("cleanupPeriodDays").Number()), s.keptDays)
	s.hasKeyHelper = s.hasKeyHelper || file.Get("apiKeyHelper").Text() != ""
	s.model = cmp.Or(file.Get("model").Text(), s.model)
	s.maxDescription = cmp.Or(int(file.Get("skillListingMaxDescChars").Number()), s.maxDescription)
	if share := file.Get("skillListingBudgetFraction"); share.Kind() == jsonfile.Number {
		s.share = agent.Setting[float64]{Value: share.Number(), Place: file.At(share)}
	}
	if off := file.Get("disableBundledSkills"); off.Kind() == jsonfile.Bool {
		s.noBundled = off.IsTrue()
	}
}

// override applies skillOverrides, which does not reach a plugin's skills.
func (s *settings) override(r *judge.Reading) {
	setting := s.overrides[r.Name]
	if setting.Value != nameOnly && !hides(setting.Value) {
		return
	}
	restriction := setting.Hides(fmt.Sprintf("skillOverrides sets it to %q", setting.Value),
		`Delete that entry, or set it to "on".`)
	restriction.IsForUser = setting.Value == "user-invocable-only"
	if setting.Value == nameOnly {
		restriction.Outcome = fault.NameOnly
	}
	if r.Restriction == nil || restriction.KeepsBack() {
		r.Restrict(restriction)
	}
}

// refusal is the rule that stops the Skill tool from loading a skill, which stays in the listing; or nil.
func (s *settings) refusal(name string) *fault.Restriction {
	for _, rule := range s.denied {
		pattern, isOfSkill := strings.CutPrefix(strings.TrimSuffix(rule.Value, ")"), skillTool+"(")
		prefix, isPrefix := strings.CutSuffix(pattern, ":*")
		if !isPrefix {
			prefix, isPrefix = strings.CutSuffix(pattern, " *")
		}
		if isOfSkill && (pattern == name || isPrefix && strings.HasPrefix(name, prefix)) {
			return new(rule.Hides("permissions.deny has "+chars.Brief(rule.Value)+", so the model is refused when it "+
				"picks the skill",
				`Delete that rule. To keep the skill out of the listing, set skillOverrides to "off".`))
		}
	}
	return nil
}
