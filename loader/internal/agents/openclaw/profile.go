package openclaw

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/jsonfile"
)

// profile is one of the agents that openclaw.json defines. The one that is shown is the default.
type profile struct {
	id            string
	own, defaults jsonfile.Object
	// isDefault is false where several are defined and none is marked. Such a one has no claim to the usual workspace.
	isDefault bool
}

func defaultProfile(host *agent.Host, file *agent.File) profile {
	agents := file.Get("agents").Object()
	defined := agents.Get("entries").Object()
	for _, item := range agents.Get("list").Items() { // the form of earlier releases
		defined = append(defined, jsonfile.Member{Key: item.Get("id").Text(), Value: item})
	}
	p := profile{id: "main", defaults: agents.Get("defaults").Object(), isDefault: true}
	if defined == nil {
		return p
	}
	at := slices.IndexFunc(defined, func(m jsonfile.Member) bool { return m.Get("default").IsTrue() })
	if at < 0 {
		p.isDefault = len(defined) == 1 || agents.Get("list").Kind() == jsonfile.List
		at = max(slices.IndexFunc(defined, func(m jsonfile.Member) bool { return m.Key == p.id }), 0)
	}
	p.id, p.own = strings.ToLower(cmp.Or(defined[at].Key, p.id)), defined[at].Object()
	if len(defined) > 1 {
		host.Skip("its agents other than " + p.id)
	}
	return p
}

// get is the agent's own value of a key, or else that of all agents.
func (p profile) get(key string) jsonfile.Value {
	if value := p.own.Get(key); value.Kind() != jsonfile.Absent {
		return value
	}
	return p.defaults.Get(key)
}

// looksAfterSystem reports whether it gets the bundled skills for setting up OpenClaw itself.
func (p profile) looksAfterSystem() bool {
	chosen := p.defaults.Get("systemAgent").Get("agentId").Text()
	return strings.EqualFold(chosen, p.id) || chosen == "" && p.isDefault
}

// contextWindow is that of its model, in tokens, where the file defines the model; or 0.
func (p profile) contextWindow(file *agent.File) int {
	model := p.get("model")
	provider, id, _ := strings.Cut(cmp.Or(model.Text(), model.Get("primary").Text()), "/")
	for _, defined := range file.Get("models").Get("providers").Get(provider).Get("models").Items() {
		if defined.Get("id").Text() == id {
			return int(cmp.Or(defined.Get("contextTokens").Number(), defined.Get("contextWindow").Number()))
		}
	}
	return 0
}
