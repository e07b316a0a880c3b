package loader

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/lint"
	"github.com/skillscope/skillscope/loader/internal/storage"
	"github.com/skillscope/skillscope/loader/internal/versions"
	"github.com/skillscope/skillscope/loader/internal/walk"
)

func (s *scan) listed() agent.Listed {
	return agent.Listed{
		Source:   s.layer.source,
		Location: s.source.Store.Locate(s.source.Path),
		Python:   versions.Parse(s.library.Agent.Python),
	}
}

func (s *scan) report(reaction agent.Reaction, cause fault.Cause) {
	effect := fault.Drops
	if reaction.Crashes {
		effect = fault.Crashes
	}
	d := lint.Source(s.source.Path, fault.Fault{Effect: effect, Cause: cause})
	s.layer.problem = d.Message
	s.layer.diagnostics = append(s.layer.diagnostics, d)
}

func (s *scan) warn(reaction agent.Reaction) {
	if reaction.Cause != "" {
		s.layer.warning = agent.LoadWarning(s.source.Path, reaction.Cause)
	}
}

// explainUnlisted records why a source could not be listed, and what the agent would tell the model.
func (s *scan) explainUnlisted(ctx context.Context, err error) {
	if storage.Unavailable(err) {
		s.fail(err)
		return
	}
	source := s.listed()
	var reaction agent.Reaction
	if complainer, ok := s.library.behaviour().(agent.Complainer); ok {
		reaction = complainer.Unlisted(source, err)
	}
	s.layer.missing = errors.Is(err, fs.ErrNotExist) || errors.Is(err, storage.ErrDangling)
	var standIn fault.Cause
	if errors.Is(err, storage.ErrNotFolder) {
		standIn = walk.StandInAt(ctx, s.source.Store, s.source.Path)
	}
	switch _, isLink := standIn.(fault.LinkAsText); {
	case isLink:
		s.report(reaction, standIn)
	case !s.layer.missing, errors.Is(err, storage.ErrSubmodule), source.Optional && s.isDanglingLink(ctx):
		if s.layer.missing && !errors.Is(err, storage.ErrSubmodule) {
			err = storage.ErrDangling
		}
		s.report(reaction, fault.SourceUnlisted{Err: err})
	case !source.Optional:
		s.report(reaction, s.source.WhyMissing(ctx))
	}
	if source.Flat {
		s.layer.problem = "" // to the agent, a prefix with no files is just empty
		return
	}
	s.warn(reaction)
}

// explainLoops records the looping links among a source's children, for an agent that takes them as its error.
func (s *scan) explainLoops(dir storage.Dir) {
	var names, links []string
	for _, entry := range dir.Entries {
		if entry.Link != nil && errors.Is(entry.Link.Err, storage.ErrLinkLoop) {
			names = append(names, entry.Name)
			links = append(links, cmp.Or(s.source.Store.Locate(dir.Path).Host, dir.Path)+"/"+entry.Name)
		}
	}
	complainer, ok := s.library.behaviour().(agent.Complainer)
	if !ok || names == nil {
		return
	}
	reaction := complainer.Looping(s.listed(), links)
	if !reaction.Crashes {
		names = names[:1]
	}
	for _, name := range names {
		s.report(reaction, fault.LoopingChild{Name: name})
	}
	s.warn(reaction)
}

func (s *scan) isDanglingLink(ctx context.Context) bool {
	return storage.IsDanglingLink(ctx, s.source.Store, s.source.Path)
}
