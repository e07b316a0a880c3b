package shell

import "testing"

func TestEachSystemGetsCommandsForItsOwnShell(t *testing.T) {
	const makeFolder = "New-Item -ItemType Directory -Force -Path "
	for _, c := range []struct {
		command        func(Shell) string
		posix, windows string
	}{
		{
			func(s Shell) string { return s.Move("a.md", "my skills/a/SKILL.md") },
			"mkdir -p 'my skills/a' && mv a.md 'my skills/a/SKILL.md'",
			makeFolder + "'my skills/a' | Out-Null; Move-Item -LiteralPath a.md -Destination 'my skills/a/SKILL.md'",
		},
		{
			func(s Shell) string { return s.Link("skills/a", "../a", "C:/p/a") },
			"ln -s ../a skills/a", `New-Item -ItemType Junction -Path skills/a -Target 'C:\p\a'`,
		},
		{
			func(s Shell) string { return s.Copy("-a", "skills/") },
			"cp -R ./-a skills/", "Copy-Item -Recurse -LiteralPath ./-a -Destination skills/",
		},
		{
			func(s Shell) string { return s.Unzip("a.ZIP", "skills") },
			"unzip a.ZIP -d skills", "Expand-Archive -LiteralPath a.ZIP -DestinationPath skills",
		},
		{
			func(s Shell) string { return s.Unzip("a.skill", "skills") },
			"unzip a.skill -d skills", makeFolder + "skills | Out-Null; tar -xf a.skill -C skills",
		},
		{func(s Shell) string { return s.SetVariable("MODEL", "big") }, "MODEL=big", "$env:MODEL='big'"},
		{func(s Shell) string { return s.IfPOSIX("chmod") }, "chmod", ""},
		{func(s Shell) string { return s.Path("a\nb") }, "'a b'", "'a b'"},
	} {
		for system, want := range map[string]string{"linux": c.posix, "darwin": c.posix, "windows": c.windows} {
			if got := c.command(For(system)); got != want {
				t.Errorf("on %s:\n got %s\nwant %s", system, got, want)
			}
		}
	}
}

func TestAWordIsQuotedWhereItsShellWouldReadItOtherwise(t *testing.T) {
	for word, want := range map[string][2]string{
		"":        {"''", "''"},
		".":       {".", "."},
		"a@b/c=d": {"a@b/c=d", "a@b/c=d"},
		"$a; b":   {"'$a; b'", "'$a; b'"},
		"it's":    {`'it'\''s'`, "'it''s'"},
		"it’s":    {"'it’s'", "'it’’s'"},
		"a,b":     {"a,b", "'a,b'"},
		"@a":      {"@a", "'@a'"},
		"1kb":     {"1kb", "'1kb'"},
		".10":     {".10", "'.10'"},
		"--":      {"--", "'--'"},
	} {
		if got := [2]string{POSIX.Word(word), PowerShell.Word(word)}; got != want {
			t.Errorf("%q gives %q, want %q", word, got, want)
		}
	}
}

func TestShortenKeepsWhatACommandDoes(t *testing.T) {
	for _, c := range []struct {
		shell              Shell
		command, dir, want string
	}{
		{POSIX, POSIX.Copy("/p/a b", "/p/skills/"), "/p", "cp -R 'a b' skills/"},
		{POSIX, POSIX.Copy("/p/-a", "/p/skills/"), "/p", "cp -R /p/-a /p/skills/"},
		{POSIX, POSIX.Link("/p/skills/a", "/p/a", "/p/a"), "/p", "ln -s /p/a /p/skills/a"},
		{POSIX, "name: /p/a", "/p", "name: /p/a"},
		{
			PowerShell, PowerShell.Link("C:/p/skills/a", "../a", "C:/p/a"), "C:/p",
			`New-Item -ItemType Junction -Path ./skills/a -Target 'C:\p\a'`,
		},
		{
			PowerShell, PowerShell.Copy("C:/p/@a", "C:/p/my skills/"), "C:/p",
			"Copy-Item -Recurse -LiteralPath ./@a -Destination 'my skills/'",
		},
	} {
		if got := c.shell.Shorten(c.command, c.dir); got != c.want {
			t.Errorf("got %s\nwant %s", got, c.want)
		}
	}
}
