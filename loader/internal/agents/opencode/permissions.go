package opencode

import (
	"regexp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// permissions are the rules for the skill tool, of which the last that matches a name decides.
type permissions []permission

type permission struct {
	// pattern is nil for a plain name.
	pattern *regexp.Regexp
	written string
	agent.Setting[string]
}

func (p permissions) denial(name string) fault.Restriction {
	for _, rule := range slices.Backward(p) {
		switch {
		case rule.written != name && (rule.pattern == nil || !rule.pattern.MatchString(name)):
		case rule.Value == "deny":
			return rule.Hides("the permission for the skill tool denies "+chars.Quoted(rule.written),
				`Delete that rule, or add a later one that sets the skill to "allow".`)
		default:
			return fault.Restriction{}
		}
	}
	return fault.Restriction{}
}

func wildcard(pattern string) *regexp.Regexp {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	return regexp.MustCompile("(?s)^" + expression + "$")
}

// table is a "permission" key merged over all levels: for each pattern of tools, an action for each pattern of names.
type table []agent.Keyed[[]agent.Keyed[string]]

func (t table) with(tool string, actions []agent.Keyed[string], replaces bool) table {
	if !wildcard(tool).MatchString("skill") {
		return t
	}
	var merged []agent.Keyed[string]
	if at := slices.IndexFunc(t, func(e agent.Keyed[[]agent.Keyed[string]]) bool {
		return e.Key == tool
	}); at >= 0 && !replaces {
		merged = t[at].Value
	}
	if merged == nil {
		merged, actions = actions, nil
	}
	for _, action := range actions {
		merged = agent.Override(merged, action.Key, action.Setting)
	}
	return agent.Override(t, tool, agent.Setting[[]agent.Keyed[string]]{Value: merged})
}

// merge takes in a file's "permission", in which one action stands for all names, or for all tools.
func (t table) merge(file *agent.File, permission jsonfile.Value) table {
	all := func(value jsonfile.Value) jsonfile.Object {
		if value.Kind() == jsonfile.String {
			return jsonfile.Object{{Key: "*", Value: value}}
		}
		return value.Object()
	}
	for _, tool := range all(permission) {
		var actions []agent.Keyed[string]
		for _, name := range all(tool.Value) {
			setting := agent.Setting[string]{Value: name.Text(), Place: file.At(name.Value)}
			actions = append(actions, agent.Keyed[string]{Key: name.Key, Setting: setting})
		}
		t = t.with(tool.Key, actions, tool.Kind() == jsonfile.String)
	}
	return t
}

func (t table) rules() (all permissions) {
	for _, tool := range t {
		for _, action := range tool.Value {
			rule := permission{written: action.Key, Setting: action.Setting}
			if strings.ContainsAny(action.Key, "*?") {
				rule.pattern = wildcard(action.Key)
			}
			all = append(all, rule)
		}
	}
	return all
}
