package claude

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/fault"
	"github.com/skillscope/skillscope/loader/internal/judge"
	"github.com/skillscope/skillscope/loader/internal/plugin"
)

// What is here follows the manual, and logs that users have published. With a made-up sign-in and no network, the real
// program lists nothing from an account, so its own last log has the final word.

const (
	accountScope = "account"
	// accountPrefix stands before the name of a skill from the account, where it has not its short one.
	accountPrefix = "anthropic-skills:"
	syncedFolder  = "synced"
)

// account is what depends on who is signed in. A nil one knows nothing.
type account struct {
	// bucket names its folders of skills and of plugins. It is "" if nobody is signed in.
	bucket string
	// unused says why the agent does not use the sign-in, or is the zero value.
	unused fault.Restriction
	// synced has the names in its folder of skills, and taken those that other skills and commands have.
	synced, taken map[string]bool
	// ownFolders are the user's and the project's folders of skills and commands.
	ownFolders []string
	// syncedFolder is its folder of skills.
	syncedFolder string
	// last is nil where no log has a listing.
	last func() *lastListing
}

func (f finder) readAccount() *account {
	a := &account{}
	signIn := f.state.Get("oauthAccount")
	if bucket := signIn.Get("organizationUuid").Text() + "_" +
		signIn.Get("accountUuid").Text(); isBucket.MatchString(bucket) {
		a.bucket = bucket
	}
	a.unused = f.settings.otherCredential()
	find := f.LastListing
	a.last = sync.OnceValue(func() *lastListing {
		if find == nil {
			return nil
		}
		return a.readListing(find())
	})
	return a
}

var isBucket = regexp.MustCompile(`^[\w-]+_[\w-]+$`)

func (a *account) isSignedIn() bool { return a != nil && a.bucket != "" && a.unused.Outcome == "" }

// otherCredential is the restriction of a key or a provider that takes the place of the stored sign-in.
func (s *settings) otherCredential() fault.Restriction {
	const rest = ", so the agent does not use your sign-in, and loads nothing from your account"
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"} {
		if s.env[name].Value != "" {
			return s.env[name].Hides(name+" is set"+rest, "Unset that variable.")
		}
	}
	for _, name := range []string{"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"} {
		if s.isOn(name) {
			return s.env[name].Hides(name+" is set"+rest, "Unset that variable.")
		}
	}
	if s.hasKeyHelper {
		return agent.Place{}.Hides("apiKeyHelper is set"+rest, "Delete that setting.")
	}
	return fault.Restriction{}
}

// takeSync reads the two switches. A false in any file that may have it holds, whatever the others say.
func (s *settings) takeSync(file *agent.File) {
	for key, off := range map[string]*fault.Restriction{
		"syncClaudeAiSkills": &s.noAccountSkills, "syncClaudeAiPlugins": &s.noAccountPlugins,
	} {
		if value := file.Get(key); value.IsFalse() {
			*off = file.At(value).Hides(key+" is false", "Delete that setting.")
		}
	}
}

// accountSkills is the source of the account that is signed in, if it has one. Others are the sources that go before
// it.
func (f finder) accountSkills(others []agent.Source) []agent.Source {
	a := f.settings.account
	for _, source := range others {
		if scope := source.Scope(); scope == "user" || scope == "project" {
			a.ownFolders = append(a.ownFolders, source.Path)
		}
	}
	source := agent.Conventional("Account", f.personal, "skills", syncedFolder, a.bucket)
	if a.bucket == "" || !f.IsDir(source.Path) {
		return nil
	}
	a.syncedFolder, a.synced, a.taken = source.Path, f.namesIn(source), f.namesIn(others...)
	for _, name := range builtInNames() {
		a.taken[name] = true
	}
	source.Owner = agent.Account
	safeMode := f.settings.unset("CLAUDE_CODE_SAFE_MODE")
	restriction := cmp.Or(a.unused, f.settings.noAccountSkills, safeMode, f.settings.pluginsOnly)
	return agent.WithRole(role{scope: accountScope, restriction: restriction}, source)
}

// namesIn are those of the skills and commands in some sources, in lower case.
func (f finder) namesIn(sources ...agent.Source) map[string]bool {
	names := map[string]bool{}
	for _, source := range sources {
		if r := roleOf(source); r.scope == "package" || r.restriction.OfPlugin {
			continue
		}
		for _, entry := range f.List(source.Path) {
			names[strings.ToLower(strings.TrimSuffix(entry.Name, ".md"))] = true
		}
	}
	return names
}

// judge gives a skill from the account its name, and keeps it back if the agent was last seen to do so.
func (a *account) judge(r *judge.Reading) {
	last := a.last()
	if a.taken[strings.ToLower(r.Name)] || last != nil && last.hasFullNames {
		r.Namespace, r.Name = accountPrefix, accountPrefix+r.Name
	}
	if last != nil && last.lacksAccount {
		r.Restrict(agent.Place{}.Hides("the agent's last conversation listed no skill from your account",
			"Run /skills in Claude Code. If it shows none from claude.ai, run /login, and start it again."))
	}
}

var asPlainText = strings.NewReplacer("<", "&lt;", ">", "&gt;")

// accountPlugins are those of the account that is signed in. A newer download lies beside the old, as NAME~g2.
func (f finder) accountPlugins() (plugins []*plugin.Plugin) {
	a := f.settings.account
	if a.bucket == "" {
		return nil
	}
	dir := filepath.Join(f.pluginsFolder(), syncedFolder, a.bucket)
	var names []string
	newest, generations := map[string]string{}, map[string]int{}
	for _, entry := range f.List(dir) {
		name, suffix, _ := strings.Cut(entry.Name, "~g")
		generation, _ := strconv.Atoi(suffix) // the first has none
		if !entry.IsDir || entry.Name[0] == '.' {
			continue
		}
		if newest[name] == "" {
			names = append(names, name)
		}
		if generation >= generations[name] {
			newest[name], generations[name] = entry.Name, generation
		}
	}
	for _, name := range names {
		p := pluginKind.Open(f.Host, filepath.Join(dir, newest[name]), name)
		p.ID, p.Owner = p.Name+"@"+syncedFolder, agent.Account
		p.Reinstall = "Switch it off and on again on claude.ai."
		for _, s := range f.settings.plugins {
			if s.Key == p.ID && !s.Value {
				p.Off = plugin.SwitchedOff(s.Place, s.Key, agent.Run("claude plugin enable", s.Key))
			}
		}
		if off := cmp.Or(a.unused, f.settings.noAccountPlugins); off.Outcome != "" {
			off.OfPlugin = true
			p.Off = off
		}
		plugins = append(plugins, p)
	}
	return plugins
}
