package capture

import (
	"path/filepath"
	"slices"
	"strings"
)

// program is an agent that needs more than variables to work under the seal.
type program struct {
	// at is the argument that names it, which may follow a runner such as npx.
	at int
	// rewrite changes the arguments after that.
	rewrite func(args []string, address string) []string
	// errands are the domains that it calls at each start, for things other than its model.
	errands []string
}

var programs = map[string]program{
	"codex":    {rewrite: redirectCodex, errands: []string{"chatgpt.com", "github.com"}},
	"opencode": {rewrite: redirectOpenCode, errands: []string{"npmjs.org"}},
}

// programIn is the zero program for any other command.
func programIn(args []string) program {
	for at, arg := range args {
		name, _, _ := strings.Cut(filepath.Base(arg), "@")
		name = strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), "-ai")
		if known, ok := programs[name]; ok {
			known.at = at
			return known
		}
		isRunner := slices.Contains([]string{"npx", "bunx", "pnpm", "dlx", "node", "env"}, name)
		if !isRunner && !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") {
			break
		}
	}
	return program{}
}

func (p program) redirect(args []string, address string) []string {
	if p.rewrite == nil {
		return args
	}
	return slices.Concat(args[:p.at+1], p.rewrite(slices.Clone(args[p.at+1:]), address))
}

func (p program) isErrand(host string) bool {
	return slices.ContainsFunc(p.errands, func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) })
}

// redirectCodex defines a provider on the command line, since Codex reads no variable for the address.
func redirectCodex(args []string, address string) []string {
	provider := `model_providers.skillscope={name="skillscope",base_url="` + address + `/v1",env_key="OPENAI_API_KEY"}`
	ours := []string{"-c", provider, "-c", "model_provider=skillscope", "-c", "analytics.enabled=false"}
	// Settings before a subcommand are lost if it has any of its own.
	at := slices.IndexFunc(args, func(arg string) bool { return arg == "exec" || arg == "e" }) + 1
	return slices.Insert(args, at, ours...)
}

// redirectOpenCode replaces a model named on the command line, since its name chooses the provider.
func redirectOpenCode(args []string, _ string) []string {
	for i, arg := range args {
		if strings.HasPrefix(arg, "--model=") {
			args[i] = "--model=" + opencodeModel
		} else if (arg == "--model" || arg == "-m") && i+1 < len(args) {
			args[i+1] = opencodeModel
		}
	}
	return args
}
