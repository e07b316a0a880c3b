package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/themes"
	"github.com/skillscope/skillscope/ui/internal/project"
	"github.com/skillscope/skillscope/ui/internal/term/text"
)

// open resolves the flags, and opens the project's first set-up. That may have no source.
func (a *app) open(ctx context.Context, sources []string) (setup *project.Setup, err error) {
	request := project.Request{
		Options: a.options, Machine: a.machine, Manner: a.manner, IgnoresConfiguration: a.ignoresConfiguration,
	}
	request.Options.Agent, request.Options.Sources = strings.Join(a.agents, ","), sources
	opened, err := project.Open(request)
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, opened.Close)
	a.whileWorking("the sources", func() { setup, err = opened.First(ctx) })
	if err == nil && setup.Settings.Theme != "" && setup.Settings.Theme != "auto" {
		a.theme, err = themes.Named(setup.Settings.Theme)
	}
	return setup, err
}

// openWithSources is for a command that has nothing to say where no source can be guessed.
func (a *app) openWithSources(ctx context.Context, sources []string) (*project.Setup, error) {
	setup, err := a.open(ctx, sources)
	if err != nil {
		return nil, err
	}
	return setup, setup.Found.None
}

// openAll opens each set-up of the project, unless the user has named some.
func (a *app) openAll(ctx context.Context, sources []string) (all []*project.Setup, err error) {
	first, err := a.open(ctx, sources)
	if err != nil {
		return nil, err
	}
	a.whileWorking("the sources", func() { all, err = first.Project.All(ctx) })
	return all, err
}

// loadAll passes on the notices of the set-ups, and reads their libraries.
func (a *app) loadAll(ctx context.Context, all []*project.Setup, detail project.Detail) ([]project.Loaded, error) {
	a.passOnNotices(all...)
	return a.readAll(ctx, all, detail)
}

func (a *app) readAll(ctx context.Context, all []*project.Setup, detail project.Detail) ([]project.Loaded, error) {
	if len(all) == 1 {
		snapshot, err := a.read(ctx, all[0].LibraryFor(detail))
		return []project.Loaded{{Setup: all[0], Snapshot: snapshot}}, err
	}
	var loaded []project.Loaded
	a.whileWorking("for each agent", func() { loaded = project.Load(ctx, all, detail) })
	return loaded, ctx.Err()
}

// whileWorking shows that something is being read, if that takes long.
func (a *app) whileWorking(what string, work func()) {
	a.withProgress(func() string { return "loading… " + what }, work)
}

func (a *app) withProgress(progress func() string, work func()) {
	done, shown := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(shown)
		a.showProgress(done, progress)
	}()
	work()
	close(done)
	<-shown
}

// openAndLoad is how a command for one set-up starts.
func (a *app) openAndLoad(
	ctx context.Context, sources []string, detail project.Detail,
) (*project.Setup, *loader.Snapshot, error) {
	setup, err := a.openWithSources(ctx, sources)
	if err != nil {
		return nil, nil, err
	}
	snapshot, err := a.load(ctx, setup, setup.LibraryFor(detail))
	return setup, snapshot, err
}

func (a *app) passOnNotices(all ...*project.Setup) {
	for _, setup := range all {
		for _, notice := range setup.Notices {
			a.notice(notice)
		}
	}
}

// omitNoticesOnAgents is for a command whose verdict names each agent, and any release that is far from ours.
func (a *app) omitNoticesOnAgents(all []*project.Setup) {
	for _, setup := range all {
		a.noticed[setup.Choice.Project.Notice] = true
		if setup.Library.Agent.Far {
			a.noticed[setup.Fidelity.Unchecked()] = true
		}
	}
}

// load passes on the set-up's notices, and reads the library.
func (a *app) load(ctx context.Context, setup *project.Setup, library loader.Library) (*loader.Snapshot, error) {
	a.passOnNotices(setup)
	return a.read(ctx, library)
}

func (a *app) read(ctx context.Context, library loader.Library) (*loader.Snapshot, error) {
	job := loader.Start(ctx, library)
	a.showProgress(job.Done(), func() string {
		return "loading… " + text.Count(len(job.Snapshot().Copies), "file") + " read"
	})
	return job.Wait(), ctx.Err()
}

// showProgress keeps a line on a terminal until the work is done, once the wait is noticeable.
func (a *app) showProgress(done <-chan struct{}, progress func() string) {
	const noticeable = 400 * time.Millisecond
	file, isFile := a.stderr.(*os.File)
	if !isFile || !term.IsTerminal(file.Fd()) {
		return
	}
	for shown := false; ; shown = true {
		select {
		case <-done:
			if shown {
				fmt.Fprint(file, "\r"+ansi.EraseEntireLine)
			}
			return
		case <-time.After(noticeable):
			fmt.Fprintf(file, "\r%s%s; ctrl+c cancels", ansi.EraseEntireLine, progress())
		}
	}
}
