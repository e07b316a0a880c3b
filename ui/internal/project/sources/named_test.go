package sources

import (
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/project/config"
)

func FuzzMountPoint(f *testing.F) {
	f.Add("Team=", "/skills.git#main:a/b")
	f.Add("", "?x=1")
	f.Fuzz(func(t *testing.T, label, tail string) {
		source := config.Source{Label: label, Location: config.Location{Spec: "git+https://me:hunter2@host" + tail}}
		prefix := mountPoint(source, nil)
		if strings.Count(prefix, "/") != 2 || mountPoint(source, []config.Mount{{Prefix: prefix}}) == prefix {
			t.Fatalf("mounted at %q", prefix)
		}
		shown := prefix + config.Redact(source.Spec)
		if strings.Contains(shown, "hunter2") && !strings.Contains(strings.ToLower(label+tail), "hunter2") {
			t.Fatalf("a credential is in %q", shown)
		}
	})
}
