package project

import (
	"context"

	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/detect"
)

// Bystanders are all the set-ups that read this project's files, also those that the user's flags leave out: the
// configuration's, and each agent that has left signs here, with its own folders and with the user's sources.
// A change to a file must harm none of them. One that cannot be opened reads no file, and is left out.
func (p *Project) Bystanders(ctx context.Context) []*Setup {
	found := p.configured(ctx)
	unconfigured := p.beside(Request{IgnoresConfiguration: true})
	add := func(in *Project, name Name) {
		if setup, err := in.Setup(ctx, name); err == nil {
			found = append(found, setup)
		}
	}
	for _, clue := range detect.InProject(p.Machine) {
		if clue.Agent.HasFolders() && unconfigured != nil {
			add(unconfigured, Name{Agent: clue.Agent.Name})
		}
		add(p, Name{Agent: clue.Agent.Name, Profile: p.asked.Profile})
	}
	return found
}

// configured are the set-ups that the project has when no flag narrows it.
func (p *Project) configured(ctx context.Context) []*Setup {
	whole := p.beside(Request{Options: config.Options{Config: p.Options.Config}})
	if whole == nil {
		return nil
	}
	all, _ := whole.All(ctx) // one that cannot be opened reads no file
	return all
}

// beside opens the same folder as a second project, with other options and without making a connection. It returns nil
// if that fails.
func (p *Project) beside(request Request) *Project {
	request.Machine, request.Offline = p.Machine, true
	other, err := Open(request)
	if err != nil {
		return nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.others = append(p.others, other)
	return other
}
