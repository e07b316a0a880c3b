package openclaw

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/chars"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/header"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/rules"
)

var keys = judge.SpecKeys(judge.UserOnly, "user-invocable", "homepage", "command-dispatch", "command-tool",
	"command-arg-mode")

func (o openclaw) Judge(source agent.Source, r *judge.Reading) {
	if !r.Begin(judge.JavaScript(), keys) {
		return
	}
	own := roleOf(source)
	o.refuseEscapes(own, r)
	r.LimitSize(o.limits.fileBytes.Value)
	r.ReplaceInvalid()
	if !r.Split(fence) {
		return
	}
	r.UnifyLineEnds()
	if !r.Parse(judge.Parser{Dialect: header.NodeYAML(), Rescue: requote}) {
		return
	}
	// A link's own name counts, also where the listing has the path that it leads to.
	folder := path.Base(path.Dir(path.Join(source.Path, r.Found.Relative)))
	r.Name, r.Description = cmp.Or(shown(r, "name"), r.Trim(folder)), shown(r, "description")
	if r.Description == "" {
		r.Record(fault.Drops, fault.Missing{Key: "description"})
	}
	r.Restrict(own.restriction)
	if child, _, _ := strings.Cut(r.Found.Relative, "/"); own.lastChild != "" && child > own.lastChild &&
		child != "skills" && child != r.Found.Relative {
		r.Restrict(o.limits.folders.passed(
			"looks into only the first %s folders of a source, in the order of their names"))
	}
	o.applyConditions(own, r)
	if agent.IsOn(value(r, judge.UserOnly)) {
		r.KeepForUser()
	}
}

// refuseEscapes drops a skill that a link takes out of its source, and one whose file leads out of its folder.
func (o openclaw) refuseEscapes(own role, r *judge.Reading) {
	found := r.Found
	holdsIt := func(dir string) bool { return hostpath.Within(found.RealFolder, dir) }
	if own.scope != personal && !holdsIt(found.RealSource) &&
		(!own.allowsTargets || !slices.ContainsFunc(o.linkTargets, holdsIt)) {
		fix := "Put the skill itself here, in place of the link."
		if own.allowsTargets {
			fix = "Copy the skill here, or add this to the list skills.load.allowSymlinkTargets in openclaw.json:\n" +
				`"` + path.Dir(found.RealFolder) + `"`
		}
		r.Drop(rules.Symlink, "", "a link leads out of the folder of skills, to "+chars.Brief(found.RealFolder)+
			", and the agent does not follow it", fix)
	}
	if !hostpath.Within(found.RealPath, found.RealFolder) {
		r.Drop(rules.Symlink, "", "the file is a link that leads out of its folder, and the agent does not follow it",
			"Put the file itself here, in place of the link.")
	}
}

// shown is value for a key that reaches the model, with a finding where it is not text.
func shown(r *judge.Reading, key string) string {
	text := value(r, key)
	if written := r.Fields.Get(key); written != nil && written.Kind != header.String && text != "" {
		r.Record(fault.Alters, fault.NotText{Key: key, Printed: text})
	}
	return text
}
