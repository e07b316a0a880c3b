package git

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/agents/agenttest"
	"github.com/skillscope/skillscope/loader/internal/storage"
)

// scratchHome keeps git from this machine's configuration.
func scratchHome(t *testing.T) {
	for name, value := range map[string]string{
		"HOME": t.TempDir(), "XDG_CONFIG_HOME": "", "GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "t", "GIT_COMMITTER_NAME": "t", "EMAIL": "t@example.com",
	} {
		t.Setenv(name, value)
	}
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = dir, inherited()
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// repository makes one, runs a script in it, and commits the result on the branch main.
func repository(t *testing.T, script string) string {
	scratchHome(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	shell(t, dir, "git init -qb main\n"+script+"\ngit add -A 2>/dev/null; git commit -qm first")
	return dir
}

func opened(t *testing.T, dir, ref string) *Commit {
	t.Helper()
	commit, err := Open(t.Context(), dir, ref)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = commit.Close() })
	return commit
}

// contents writes out everything below a folder.
func contents(t *testing.T, files loader.Backend, dir string) string {
	listed, err := files.List(t.Context(), dir)
	if err != nil {
		return "(" + strings.ReplaceAll(err.Error(), "\n", ", ") + ")"
	}
	var parts []string
	for _, entry := range listed.Entries {
		name := path.Join(dir, entry.Name)
		switch {
		case entry.Name == ".git":
		case entry.Link != nil:
			parts = append(parts, fmt.Sprint(entry.Name, "->", entry.Link.Target))
		case entry.IsDir:
			parts = append(parts, entry.Name+"["+contents(t, files, name)+"]")
		default:
			data, _ := loader.ReadFile(t.Context(), files, name, 100)
			parts = append(parts, entry.Name+"="+strings.TrimSpace(string(data)))
		}
	}
	return strings.Join(parts, " ")
}

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("%s:\n got %s\nwant %s", what, text, want)
	}
}

func TestFetchTakesTheRefThatIsPinned(t *testing.T) {
	agenttest.NeedsProgram(t, "sh")
	origin := repository(t, "mkdir s; echo first > s/SKILL.md")
	first := shell(t, origin, `git tag both; git branch feature/x; git rev-parse HEAD
		echo second > s/SKILL.md; git commit -qam second; git branch both`)
	address, cache := "file://"+filepath.ToSlash(origin), t.TempDir()
	for _, c := range []struct{ page, ref, want string }{
		{"", first, "s[SKILL.md=first]"},
		{"", "", "s[SKILL.md=second]"},
		{"", "both", "s[SKILL.md=first]"},
		{"", "heads/both:s", "SKILL.md=second"},
		{"/tree/feature/x/s/", "", "SKILL.md=first"},
		{"/blob/main/s/SKILL.md", "", "SKILL.md=second"},
		{"", first[:10], address + ` has no branch or tag "` + first[:10] + `"; a commit needs its full id`},
		{"", "-x", `"-x" is not a git ref`},
	} {
		commit, err := Fetch(t.Context(), Remote{URL: address + c.page, Ref: c.ref, CacheDir: cache})
		if err != nil {
			expect(t, c.ref, err, c.want)
			continue
		}
		expect(t, c.page+c.ref, contents(t, commit, "/"), c.want)
		_ = commit.Close()
	}
	// With a ref, the address is the repository's, though it reads like a page.
	if _, err := Fetch(t.Context(), Remote{URL: address + "/tree/main/s", Ref: "main", CacheDir: cache}); err == nil {
		t.Error("a page was taken apart although a ref was given")
	}
	// A commit that is pinned and cached needs no remote.
	shell(t, origin, "rm -rf .git")
	commit, err := Fetch(t.Context(), Remote{URL: address, Ref: first, CacheDir: cache})
	if err != nil {
		t.Fatal(err)
	}
	defer commit.Close()
	expect(t, "from the cache", contents(t, commit, "/"), "s[SKILL.md=first]")
	_, err = commit.Changes(t.Context())
	expect(t, "changes", err, errNoWorkingTree.Error())
	_, err = commit.AsCheckout(origin, true)
	expect(t, "a checkout", err, errNoWorkingTree.Error())
}

func TestFetchRefusesWhatIsNoAddress(t *testing.T) {
	scratchHome(t)
	for _, address := range []string{"", "-x", "file://-x"} {
		_, err := Fetch(t.Context(), Remote{URL: address, CacheDir: t.TempDir()})
		expect(t, address, err, fmt.Sprintf("%q is not a git URL", address))
	}
}

func TestFetchReadsARepositoryWithLongIDs(t *testing.T) {
	agenttest.NeedsProgram(t, "sh")
	origin := repository(t, "rm -rf .git; git init -qb main --object-format=sha256; echo 1 > a")
	commit, err := Fetch(t.Context(), Remote{URL: "file://" + filepath.ToSlash(origin), CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer commit.Close()
	expect(t, "files", contents(t, commit, "/"), "a=1")
}

func TestATreeServesOnlyPlainNames(t *testing.T) {
	agenttest.NeedsProgram(t, "sh")
	dir := repository(t, "echo 1 > a")
	blob, _ := hex.DecodeString(shell(t, dir, "git rev-parse HEAD:a"))
	treeOf := func(data string) *Commit {
		if err := os.WriteFile(dir+"/tree", []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		return opened(t, dir, shell(t, dir, "git hash-object -t tree -w --literally tree"))
	}
	var entries string
	for _, name := range []string{"", ".", "..", "a/b", "plain"} {
		entries += "100644 " + name + "\x00" + string(blob)
	}
	expect(t, "odd names", contents(t, treeOf(entries), "/"), "plain=1")
	cut := treeOf(entries[:len(entries)-1])
	expect(t, "a cut tree", contents(t, cut, "/"), "(the git tree "+cut.tree.root+" is damaged)")
	lacking := treeOf("100644 lost\x00" + strings.Repeat("x", len(blob)) + "100755 run\x00" + string(blob))
	if _, err := lacking.Open(t.Context(), "/lost"); !errors.Is(err, storage.ErrDamaged) {
		t.Errorf("an object that is lacking gives %v", err)
	}
	if file, err := lacking.Open(t.Context(), "/run"); err != nil || !file.Executable {
		t.Errorf("the file after it gives %+v, %v", file, err)
	}
	_, err := lacking.tree.Stat(t.Context(), treeTop+"/run/below")
	expect(t, "below a file", err, fs.ErrNotExist.Error())
	_, err = lacking.tree.Stat(t.Context(), "/run")
	expect(t, "outside the tree", err, fs.ErrNotExist.Error())
	_ = lacking.Close()
	_, err = lacking.Open(t.Context(), "/run")
	expect(t, "once closed", err, "the repository is closed")
}

func TestChangesAndTheCheckoutAsItWas(t *testing.T) {
	agenttest.NeedsProgram(t, "sh")
	const module = `(git init -q $m; cd $m; echo 1 > f; git add f; git commit -qm first)`
	dir := repository(t, `mkdir a same sparse; for f in a/edited a/gone a/assumed a/kept same/f sparse/f sparse/here; do echo 1 > $f; done
		ln -s same/f link; printf 'ignored\nmine.local.json\n' > .gitignore
		for m in module still lost; do `+module+`; done`)
	clean, err := opened(t, dir, "HEAD").Changes(t.Context())
	if err != nil || clean.Any() {
		t.Fatalf("a clean tree has the changes %+v, %v", clean, err)
	}
	shell(t, dir, `git update-index --assume-unchanged a/assumed; git update-index --skip-worktree sparse/f sparse/here
		rm a/gone sparse/f; rm -rf lost/.git; git -C lost init -q; git -C lost commit -qm other --allow-empty
		for f in a/edited a/assumed a/new a/new.local.json ignored mine.local.json module/f sparse/here; do echo 2 > $f; done`)
	commit := opened(t, dir+"/a", "HEAD")
	const unchanged = ".gitignore=ignored\nmine.local.json a[assumed=1 edited=1 gone=1 kept=1] link->/same/f lost[f=1] "
	whole, _ := commit.AsCheckout(dir, true)
	expect(t, "before the changes are known", contents(t, whole, "/"), unchanged+"module[f=2] same[f=1] sparse[f=1 here=1] still[f=1]")
	if _, err := whole.List(t.Context(), "/.git"); err != nil {
		t.Errorf(".git: %v", err)
	}
	expect(t, "a submodule", contents(t, commit, "/still"), "(a submodule)")
	expect(t, "within one", contents(t, commit, "/still/x"), "(a submodule, file does not exist)")

	changes, err := commit.Changes(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	where := func(holds func(string) bool) []string {
		return slices.DeleteFunc(strings.Fields(`a a/edited a/gone a/assumed a/kept a/new a/new.local.json ignored ignored/below
			mine.local.json link same module module/f module/other still sparse sparse/f sparse/here`), func(name string) bool { return !holds(dir + "/" + name) })
	}
	expect(t, "changed", where(changes.At), "[a a/edited a/gone a/assumed a/new a/new.local.json ignored ignored/below link module module/f sparse sparse/here]")
	expect(t, "ignored", where(changes.Ignores), "[ignored ignored/below mine.local.json]")
	expect(t, "left out", where(changes.IsSparseAt), "[sparse sparse/f]")
	expect(t, "unknown", changes.Unknown, "["+dir+"/lost]")
	expect(t, "children", fmt.Sprintf("%q %q", changes.Children(dir+"/module"), changes.Children(dir+"/ignored")), `["f"] [""]`)
	expect(t, "holds", []bool{changes.Holds(dir), changes.Holds(dir + "x")}, "[true false]")
	known, _ := commit.AsCheckout(dir, true)
	expect(t, "once they are known", contents(t, known, "/"), unchanged+"module[f=1] same[f=1] sparse[here=1] still[f=1]")
	data, err := loader.ReadFile(t.Context(), known, "/mine.local.json", 9)
	expect(t, "the user's own settings", fmt.Sprintf("%q %v", data, err), `"2\n" <nil>`)
	expect(t, "deleted", Deleted(t.Context(), dir), "["+dir+"/a/gone]")
	expect(t, "ignored files", Ignored(t.Context(), dir, []string{dir + "/ignored", dir + "/a/new"}), "["+dir+"/ignored]")
}

func TestWhatGoesToGitAndComesBack(t *testing.T) {
	agenttest.SkipOnWindows(t, "it expects the paths of a POSIX system")
	for _, ref := range []string{"", "-a", "a\nb"} {
		expect(t, "a ref", checkRef(ref), fmt.Sprintf("%q is not a git ref", ref))
	}
	expect(t, "a complaint", gist("a\nb\nwarning: w\nc\n\nd\nfatal: e.\n"), "b; c; d; e")
	expect(t, "only asides", gist("hint: h\n"), "hint: h")
	expect(t, "a fragment", Redact("https://u:p@h.example/r?t=1#main"), "https://h.example/r#main")
	expect(t, "a query", Redact("https://h.example/r?t=1"), "https://h.example/r")
	expect(t, "a short user", Remote{URL: "ssh://git@h.example/r?t=12"}.scrub("git t=12"), "git ***")
	id := strings.Repeat("a", 40)
	expect(t, "a line that is no id", fmt.Sprint(pickRef("x\trefs/tags/v\n"+id+"\trefs/heads/v", "v")), id+"refs/heads/v")
	const never, batch = "[SSH_ASKPASS_REQUIRE=never", " -o BatchMode=yes -o ConnectTimeout=30 "
	for _, c := range [][3]string{
		{"", "", never + " GIT_SSH_COMMAND=ssh" + batch + "]"},
		{"plink", "", never + "]"},
		{"", "/bin/ssh -i key", never + " GIT_SSH_COMMAND=/bin/ssh" + batch + "-i key]"},
		{"", "wrapper ssh", never + "]"},
	} {
		t.Setenv("GIT_SSH_COMMAND", "")
		t.Setenv("GIT_SSH", c[0])
		expect(t, "ssh", sshCommand(c[1]), c[2])
	}
	for _, c := range [][3]string{{"/r/.git", "/r", "true"}, {".git", "/r", "false"}, {"/r/.git", "", "false"}} {
		t.Setenv("GIT_DIR", c[0])
		t.Setenv("GIT_WORK_TREE", c[1])
		expect(t, "GIT_DIR is kept", slices.Contains(inherited(), "GIT_DIR="+c[0]), c[2])
	}
}
