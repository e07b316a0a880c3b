package logs

import (
	"runtime"
	"slices"
	"testing"
)

func TestOnlyACommandThatPrintsASkillReadsIt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("not on Windows, since it expects the paths of a POSIX system")
	}
	for command, want := range map[string][]string{
		`cat a/SKILL.md b/SKILL.md`:                            {"a/SKILL.md", "b/SKILL.md"},
		`bash -lc "git status; cat a/SKILL.md"`:                {"a/SKILL.md"},
		`echo "first; then" && head -5 'a b/SKILL.md'`:         {"a b/SKILL.md"},
		`echo "$(cat a/SKILL.md)"`:                             {"a/SKILL.md"},
		`cd a && git status && cat SKILL.md`:                   {"a/SKILL.md"},
		`cat $HOME/git-notes/SKILL.md`:                         {"~/git-notes/SKILL.md"},
		`git commit -m "Say \"ls\"; cat a/SKILL.md"`:           nil,
		`ls; echo 'run cat a/SKILL.md' > notes`:                nil,
		"cat > x <<'END'\ncat a/SKILL.md\nEND\ncat b/SKILL.md": {"b/SKILL.md"},
		"wc <<< text\ncat b/SKILL.md":                          {"b/SKILL.md"},
		`cat > a/SKILL.md`:                                     nil,
		`sed -i s/a/b/ a/SKILL.md`:                             nil,
		"tee x <<END\ncat a/SKILL.md\nEND":                     nil,
	} {
		if got := filesRead(command); !slices.Equal(got, want) {
			t.Errorf("%s reads %q, want %q", command, got, want)
		}
	}
}
