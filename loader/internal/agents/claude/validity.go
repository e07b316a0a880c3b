package claude

import (
	"math"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// typedKeys are the keys that we read, and those that people often edit by hand. With each of them, a value of another
// type was seen to make the real program pass over the whole file. It forgives others, such as hooks and effortLevel.
var typedKeys = []struct {
	kind jsonfile.Kind
	keys string
}{
	{jsonfile.Map, "skillOverrides enabledPlugins env permissions statusLine sandbox"},
	{jsonfile.List, "permissions.allow permissions.ask permissions.deny permissions.additionalDirectories " +
		"availableModels companyAnnouncements claudeMdExcludes"},
	{jsonfile.String, "model agent apiKeyHelper outputStyle language plansDirectory statusLine.command " +
		"attribution.commit attribution.pr"},
	{jsonfile.Number, "skillListingBudgetFraction skillListingMaxDescChars cleanupPeriodDays"},
	{jsonfile.Bool, "disableBundledSkills includeCoAuthoredBy alwaysThinkingEnabled enableAllProjectMcpServers " +
		"disableAllHooks sandbox.enabled spinnerTipsEnabled respectGitignore autoMemoryEnabled autoCompactEnabled " +
		"includeGitInstructions verbose fastMode skipDangerousModePermissionPrompt"},
}

// choiceKeys take one of a few words.
var choiceKeys = []struct{ key, choices string }{
	{"permissions.defaultMode", "default, manual, acceptEdits, plan, auto, dontAsk, bypassPermissions"},
	{"permissions.disableBypassPermissionsMode", "disable"},
	{"autoUpdatesChannel", "latest, stable, rc"},
	{"statusLine.type", "command"},
}

func valueAt(file *agent.File, key string) jsonfile.Value {
	top, below, isNested := strings.Cut(key, ".")
	if isNested {
		return file.Get(top).Get(below)
	}
	return file.Get(top)
}

// isValid reports what would make the agent pass over a settings file.
func isValid(file *agent.File) bool {
	for _, typed := range typedKeys {
		for key := range strings.FieldsSeq(typed.keys) {
			file.Expect(key, valueAt(file, key), typed.kind)
		}
	}
	file.Expect("attribution", file.Get("attribution"), jsonfile.Map, jsonfile.Bool)
	for _, one := range choiceKeys {
		value := valueAt(file, one.key)
		if value.Kind() != jsonfile.Absent && !slices.Contains(strings.Split(one.choices, ", "), value.Text()) {
			file.Refuse(value.Line, one.key, one.key+" has an unknown value", "Write one of: "+one.choices+".")
		}
	}
	if line := file.Get("statusLine"); line.Kind() == jsonfile.Map &&
		(line.Get("type").Kind() == jsonfile.Absent || line.Get("command").Kind() == jsonfile.Absent) {
		file.Refuse(line.Line, "statusLine", "statusLine lacks its type or its command",
			"Write:\n"+`"statusLine": {"type": "command", "command": "…"}`)
	}
	for _, id := range file.Get("enabledPlugins").Object() {
		file.Expect("enabledPlugins "+chars.Quoted(id.Key), id.Value, jsonfile.Bool, jsonfile.List)
	}
	for _, skill := range file.Get("skillOverrides").Object() {
		if !slices.Contains(overrideValues, skill.Text()) {
			file.Refuse(skill.Line, skill.Key, "skillOverrides has an unknown value for "+chars.Quoted(skill.Key),
				"Write one of: "+strings.Join(overrideValues, ", ")+".")
		}
	}
	checkRanges(file)
	return !file.Damaged
}

func checkRanges(file *agent.File) {
	if share := file.Get("skillListingBudgetFraction"); share.Line > 0 && (share.Number() <= 0 || share.Number() > 1) {
		file.Refuse(share.Line, "share", "skillListingBudgetFraction is out of range",
			"Write a fraction, such as 0.02.")
	}
	if most := file.Get("skillListingMaxDescChars"); most.Line > 0 &&
		(most.Number() < 1 || most.Number() > math.MaxInt32) {
		file.Refuse(most.Line, "most", "skillListingMaxDescChars is out of range", "Write a count of characters.")
	}
	if days := file.Get("cleanupPeriodDays"); days.Line > 0 &&
		(days.Number() < 1 || days.Number() != math.Trunc(days.Number())) {
		file.Refuse(days.Line, "days", "cleanupPeriodDays is out of range", "Write a whole number, 1 or more.")
	}
}
