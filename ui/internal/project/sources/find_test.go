package sources_test

import (
	"archive/zip"
	"os"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/ui/internal/fixture"
	"github.com/skillscope/skillscope/ui/internal/fixture/golden"
	"github.com/skillscope/skillscope/ui/internal/fixture/scene"
	"github.com/skillscope/skillscope/ui/internal/project/config"
	"github.com/skillscope/skillscope/ui/internal/project/sources"
)

type (
	files = map[string]string
	flags = config.Options
)

func typed(specs ...string) flags { return flags{Sources: specs} }

// describeFound first packs the scene's Args, if it has any, into pack.zip.
func describeFound(t *testing.T) func(*golden.File, scene.Scene) {
	return func(out *golden.File, s scene.Scene) {
		if s.Args != nil {
			pack(t, s.Path("pack.zip"), s.Args)
		}
		setup, err := s.Open(t).First(t.Context())
		if err != nil {
			out.Add(err)
			return
		}
		found := setup.Found
		origin := []string{"named", "own", "usual", "below the root"}[found.Origin]
		out.Add(origin, found.Specs, "a guess:", found.IsGuess())
		out.Add(struct {
			Mounts, Notices, Unread []string
			Findings                []loader.Finding
			Plugins                 int
			FoundNone               bool
		}{found.ImpliedMounts, found.Notices, setup.Library.Unexamined, setup.Store.Findings, len(found.Plugins), found.None != nil})
	}
}

func pack(t *testing.T, name string, paths []string) {
	file, err := os.Create(name)
	fixture.Must(t, err)
	defer file.Close()
	packed := zip.NewWriter(file)
	for _, path := range paths {
		_, err := packed.Create(path)
		fixture.Must(t, err)
	}
	fixture.Must(t, packed.Close())
}

func TestSourcesThatAreGuessed(t *testing.T) {
	const personal = "~/.agents/skills/p "
	library, python := files{"requirements.txt": "deepagents"}, flags{Agent: "deepagents"}
	scene.Check(t, []scene.Scene{
		{Name: "nothing at all", Flags: python},
		{Name: "skills, with collections in it", Skills: "skills/a skills/team/b docs/c", Flags: python},
		{Name: "skills is empty", Files: files{"skills/x": ""}, Skills: "docs/c", Flags: python},
		{Name: "no usual folder, so all is searched", Skills: personal + "a docs/deep/b node_modules/c .hidden/d", Flags: python},
		{Name: "a usual folder, so only the working one is", Skills: ".agents/skills/u a docs/b", Flags: python},
		{Name: "the working folder is a usual one", Dir: "~/.agents/skills", Skills: personal, Flags: python},
		{Name: "the working folder is a skill", Skills: ". docs/b", Flags: python},
		{Name: "the home is searched one level down", Dir: "~", Skills: "~/a ~/docs/b", Flags: python},
		{Name: "a service gets no personal skills", Skills: personal + "skills/a", Files: library},
		{Name: "unless it has no others", Skills: personal, Files: library},
		{Name: "a service that lies at home", Dir: "~", Skills: personal + "~/skills/a", Files: files{"~/requirements.txt": "deepagents"}},
		{Name: "four folders of one parent, and five", Skills: "x/1/a x/2/a x/3/a x/4/a y/1/a y/2/a y/3/a y/4/a y/5/a", Flags: python},
		{Name: "another agent's folder is suggested", Skills: "a ~/.gemini/skills/b"},
		{Name: "but not once the agent is named", Skills: "a ~/.gemini/skills/b", Flags: python},
		{Name: "a misnamed configuration", Skills: "a", Files: files{".skillscope.yml": ""}},
		{Name: "beside the right one", Skills: "a", Files: files{".skillscope.yml": ""}, Config: "budget: 1"},
		{Name: "and in the demo", Files: files{".skillscope.yml": ""}, Flags: flags{Demo: true}},
		{Name: "virtual paths", Skills: "lib/a", Flags: flags{Paths: "virtual"}},
		{Name: "real paths below a root", Skills: "app/lib/a", Flags: flags{Root: "app", Paths: "real"}},
	}, describeFound(t))
}

func TestSourcesThatAreNamed(t *testing.T) {
	const collection, manifest = "lib/x/a lib/y/b lib/.z/c lib/own", `{"name": "kit"}`
	whole := sources.Manner{WholePlugins: true}
	scene.Check(t, []scene.Scene{
		{Name: "a pattern", Skills: collection, Files: files{"lib/file": ""}, Flags: typed("Team=lib/*")},
		{Name: "for hidden folders, with a final slash", Skills: collection, Flags: typed("lib/.*/")},
		{Name: "below a folder that is a source too", Skills: collection, Flags: typed("lib", "lib/*")},
		{Name: "with no match", Flags: typed("lib/*")},
		{Name: "a folder that looks like a pattern", Skills: "lib[1]/a lib1/b", Flags: typed("lib[1]")},
		{Name: "more sources for one command", Skills: collection, Flags: typed("base"), Manner: sources.Manner{Also: []string{"lib/?"}}},
		{Name: "a real path below a configured root", Skills: "lib/a app/more/b more/c", Config: "root: app", Flags: typed("gone", "more", "lib", "app")},
		{Name: "the root is typed too", Skills: "lib/a app/more/b", Flags: flags{Root: "app", Sources: []string{"lib"}}},
		{Name: "the sources are configured too", Skills: "lib/a app/more/b", Config: "root: app\nsources: [lib]"},
		{Name: "a mount inside a source", Skills: "x/a", Flags: flags{Sources: []string{"/", "/lib/", "/other"}, Mounts: []string{"/lib/a/=x", "/top/=x"}}},
		{Name: "a pattern in a commit", Skills: collection, Git: true, Flags: typed("git:HEAD:lib/*")},
		{Name: "a plugin, as an agent is given it", Skills: "kit/skills/a", Files: files{"kit/.claude-plugin/plugin.json": manifest}, Flags: typed("kit")},
		{Name: "a plugin, for a review", Skills: "kit/skills/a", Files: files{"kit/.claude-plugin/plugin.json": manifest}, Flags: typed("kit"), Manner: whole},
		{Name: "a plain folder, for a review", Skills: "kit/skills/a", Flags: typed("kit"), Manner: whole},
		{Name: "an archive of skills", Args: []string{"a/SKILL.md", "b/SKILL.md"}, Flags: typed("pack.zip")},
		{Name: "an archive that is one skill", Args: []string{"SKILL.md"}, Flags: typed("pack.zip")},
		{Name: "and has more below it", Args: []string{"SKILL.md", "more/b/SKILL.md"}, Flags: typed("pack.zip")},
		{Name: "an archive with a wrapper", Args: []string{"v1/skills/a/SKILL.md"}, Flags: typed("pack.zip")},
		{Name: "for a review, and with a label", Args: []string{"v1/skills/a/SKILL.md"}, Flags: typed("Our Team=pack.zip"), Manner: whole},
		{Name: "hidden and built copies come first", Args: []string{"v1/a/SKILL.md", "v1/base/a/SKILL.md", "v1/dist/a/SKILL.md", "v1/x/.old/a/SKILL.md"}, Flags: typed("pack.zip"), Manner: whole},
		{Name: "entries that are not served", Args: []string{"a/SKILL.md", "b/SKILL.md", "../out", "../../far", "__MACOSX/x", strings.Repeat("d/", 66) + "x"}, Flags: typed("pack.zip")},
	}, describeFound(t))
}

// Opening a store makes no connection, so none of these addresses is reached.
func TestHowLocationsAreMounted(t *testing.T) {
	const url = "https://127.0.0.1/org/kit"
	pinned := url + ".git#" + strings.Repeat("a", 40)
	offline := sources.Manner{Offline: true}
	scene.Check(t, []scene.Scene{
		{Name: "prefixes", Flags: typed(url+".git", url+"#main:skills", url+"#main:packs/pdf", url+"/tree/main/skills", url+"/tree/main/docs", url+"/skills", "++="+url, pinned)},
		{Name: "a pattern is kept for later", Flags: typed(url + "#main:packs/*/skills")},
		{Name: "a wildcard before the path is none", Flags: typed(url+"?x#main", url+"#ma*n")},
		{Name: "credentials are left out", Flags: typed("https://me:made-up@127.0.0.1/kit.git")},
		{Name: "a file that was only found is not trusted", Config: "sources: ['" + url + "']"},
		{Name: "a repository on disk", Flags: typed("git+../other#main")},
		{Name: "git's own protocol", Flags: typed("git://127.0.0.1/k*t", url+"#*")},
		{Name: "a remote root", Flags: flags{Root: url}},
		{Name: "a bucket with a password", Flags: typed("s3://me:x@bucket/a")},
		{Name: "a bucket with a query", Flags: typed("s3://bucket/a?x")},
		{Name: "a state", Files: files{"s.json": `{"files": {}}`}, Flags: flags{Root: "state:s.json"}},
		{Name: "a mount that is no folder", Flags: flags{Mounts: []string{"/m/=gone"}}},
	}, func(out *golden.File, s scene.Scene) {
		s.Manner = offline
		setup, err := s.Open(t).First(t.Context())
		if err != nil {
			out.Add(err)
			return
		}
		for _, source := range setup.Found.Sources {
			out.Add("source:", source.Path)
		}
		out.Add(setup.BackendCall, setup.Found.ImpliedMounts)
		out.Add("remote:", setup.Store.IsRemote, "unpinned:", len(setup.Store.Unpinned))
		if trusted := setup.Store.Trusted; len(trusted) == 1 {
			out.Add("trusted:", config.Redact(trusted[0]))
		}
	})
}

func TestAFailedFetchSaysWhenItHadNoCredentials(t *testing.T) {
	for named, want := range map[string]bool{"": true, config.FileName: false} {
		s := scene.Scene{Config: "sources: ['git+file://$TOP/gone']", Flags: flags{Config: named}, Variables: files{"XDG_CACHE_HOME": "$TOP/cache"}}.LayOut(t)
		const hint = "name the file with --config to use yours)"
		fixture.Equal(t, "the hint, with --config "+named, strings.HasSuffix(s.Load(t)[0].Snapshot.Sources[0].Error, hint), want)
	}
}
