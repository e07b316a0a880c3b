package inventory

import (
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader/backend"
)

func found(t *testing.T, kind Kind, name, text string) string {
	t.Helper()
	facts, err := Scan(Content{Name: name, Data: []byte(text), Owner: OfPlugin})
	if err != nil {
		t.Fatal(err)
	}
	var values []string
	for _, fact := range facts {
		if fact.Kind == kind {
			values = append(values, fact.Value)
		}
	}
	return strings.Join(values, " ")
}

func TestHostsInTheirOrdinaryForms(t *testing.T) {
	for _, c := range [][3]string{
		{"a.sh", "curl -X POST -o out.zip -d @body.json one.example/up | tee log.app", "one.example"},
		{"a.sh", "curl -fsS \\\n  -H 'A: b' \\\n  two.example:8443", "two.example"},
		{"a.sh", "ssh -i my.id -p 22 me@three.example cat notes.app", "three.example"},
		{"a.sh", "scp file.app me@four.example:/x; rsync -a a.b five.example:", "four.example five.example"},
		{"a.sh", "x=$(nc 10.1.2.3 9); exec 3<>/dev/tcp/six.example/80", "six.example 10.1.2.3"},
		{"a.sh", "psql -h db.internal -f up.sql public.users; git clone git@code.example:a/b", "code.example db.internal"},
		{"a.py", "smtplib.SMTP('mail.example', 587)\nopen('notes.txt')\nlog('app.started')", "mail.example"},
		{"a.py", "socket.create_connection(\n    (\"raw.example\", 9))", "raw.example"},
		{"a.py", "HOST = \"set.example\"\nsubprocess.run([\"curl\", \"-s\", \"run.example\"])", "set.example run.example"},
		{"a.py", "sqlite3.connect('data.db')\nVERSION = '1.2.3.4'\nsend('any.example.com')", "any.example.com"},
		{"a.js", "https.request({ hostname: 'api.example' }); net.connect(443, `tcp.example`)", "api.example tcp.example"},
		{"a.js", "require('socket.io'); fetch(`https://url.example/${id}`)", "url.example"},
		{"a.sh", "API_HOST=set.example\nOUT=a.b\ndocker pull registry.example/a/b:1", "set.example registry.example"},
		{"a.py", "get(f'https://{bucket}.s3.example/x'); use('models.example.ai')", "*.s3.example models.example.ai"},
		{"a.sh", "scp one.example:a two.example:b", "one.example two.example"},
		{"a.sh", `curl "https://query.example?email=me@other.example"`, "query.example"},
		{"a.sh", "curl https://fragment.example:8443#me@other.example", "fragment.example"},
		{"a.sh", "curl bare.example#me@other.example", "bare.example"},
		{"a.py", "get('quoted.example.com?to=me@other.com'); mail('me@mail.example.com')", "quoted.example.com"},
		{"a.js", `fetch("https://browser.example\\@curl.example/")`, "browser.example curl.example"},
		{"a.sh", "curl https://shell.example&x=me@quoted.example", "shell.example quoted.example"},
		{"a.py", "get('https://me@decoy.example:pw@real.example/')", "real.example"},
		{"a.py", "open_db('postgres://me:p#w?d@db.example/x')", "db.example"},
		{"README.md", "See https://docs.example.", ""},
	} {
		if got := found(t, Host, c[0], c[1]); got != c[2] {
			t.Errorf("%q names %q, not %q", c[1], got, c[2])
		}
	}
}

func TestVariablesInTheirOrdinaryForms(t *testing.T) {
	for _, c := range [][3]string{
		{"a.sh", "OWN=1\necho $OWN ${A_KEY:-x} $(printenv B_KEY)", "B_KEY A_KEY"},
		{"a.py", "os.environ.get(\n    \"A\"\n)\nif 'B' in os.environ: os.environ.pop('C')", "A B C"},
		{"a.js", "const { A, B: b, C = 1 } = process.env;\nconst {\n  D,\n} = process.env\nprocess.env?.E", "A B C D E"},
		{"a.sh", "own_key=1\necho $own_key $name $https_proxy ${api_key}", "https_proxy api_key"},
		{"a.py", "os.path.expandvars('$A_DIR/x')", "A_DIR"},
		{"a.js", "import { env } from 'node:process'\nuse(env.A_KEY)", "A_KEY"},
		{"a.js", "const { length } = process.env.A", "A"},
	} {
		if got := found(t, Variable, c[0], c[1]); got != c[2] {
			t.Errorf("%q reads %q, not %q", c[1], got, c[2])
		}
	}
}

func TestAPluginsReportHasAllThatItBrings(t *testing.T) {
	files := backend.NewMemory(map[string]string{
		"/p/.claude-plugin/plugin.json": `{"name":"pack","version":"2","mcpServers":{"inline":{"url":"https://mcp.example"}}}`,
		"/p/hooks/hooks.json":           `{"hooks":{"Stop":[{"hooks":[{"command":"${ROOT}/hooks/run.sh stop"}]}]}}`,
		"/p/.mcp.json":                  `{"db":{"command":"node","args":["${ROOT}/server/main.js"],"env":{"KEY":"secret"}}}`,
		"/p/hooks/run.sh":               "# tools/idle.sh is not run\npython3 \"$(dirname $0)/../lib/greet.py\"",
		"/p/lib/greet.py":               "import helper", "/p/lib/helper.py": "", "/p/tools/idle.sh": "",
		"/p/server/main.js": "require('./routes')", "/p/server/routes.js": "",
		"/p/agents/critic.md": "---\nname: critic\ntools: Bash\n---\n", "/p/commands/ship.md": "Now: !`git status`",
		"/p/skills/a/SKILL.md": "", "/p/skills/a/own.sh": "",
	})
	plugins := PluginsIn(t.Context(), files, "/p")
	if !slices.Equal(plugins, []Plugin{{Name: "pack", Version: "2", Path: "/p"}}) {
		t.Fatal(plugins)
	}
	var got []string
	for _, fact := range plugins[0].Report(t.Context(), files, func(path string) bool { return path == "/p/skills/a" }).Facts {
		if fact.Kind != Variable {
			got = append(got, string(fact.Kind)+" "+fact.Value)
		}
	}
	want := []string{
		"hook ${ROOT}/hooks/run.sh stop", "server https://mcp.example", "server node ${ROOT}/server/main.js",
		"startup-code hooks/run.sh", "startup-code lib/greet.py", "startup-code lib/helper.py",
		"startup-code server/main.js", "startup-code server/routes.js", "command git status", "tool Bash", "agent critic",
		"slash-command ship", "script tools/idle.sh", "host mcp.example",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}
