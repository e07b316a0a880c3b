package inventory

import (
	"context"
	"path"
	"regexp"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/document"
)

var (
	pathLike    = regexp.MustCompile(`[\pL\pN_./-]+`)
	commentLine = regexp.MustCompile(`(?m)^\s*(#|//|\*|/\*|(?i:rem) ).*$`)
)

const longestPath = 300

// importEndings are what JavaScript and TypeScript may add to an imported path.
var importEndings = []string{
	"", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", "/index.js", "/index.ts", "/index.tsx",
}

// Unasked has the names of the files that run without the user or the model asking: those that declare a hook or a
// server, code that is loaded at the start, and the code that any of those names by its file or
// its folder, and so on. It goes by the names
// that stand in the text, so it misses one that a script builds as it runs.
func (p Plugin) Unasked(ctx context.Context, files loader.Backend) map[string]bool {
	listed, _ := p.Files(ctx, files, func(name string) bool { return path.Base(name) == "node_modules" })
	trace := tracer{isCode: map[string]bool{}, unasked: map[string]bool{}, inFolder: map[string][]string{}}
	for _, file := range listed {
		part := PartOf(file.Name, OfSkill)
		trace.isCode[file.Name] = (part == Code || part == Tests) && !isJSON(file.Name)
		// A hook that names skills/ lists them, and each has a review of its own.
		for dir := path.Dir(file.Name); dir != "." && dir != "skills" && part == Code; dir = path.Dir(dir) {
			trace.inFolder[dir] = append(trace.inFolder[dir], file.Name)
		}
	}
	read := func(name string) []byte {
		data, _ := loader.ReadFile(ctx, files, path.Join(p.Path, name), maxScanned) // its own scan says why not
		return data
	}
	for _, file := range listed {
		if loadedCode.MatchString(file.Name) {
			trace.reach(file.Name)
		}
		mayDeclare := isJSON(file.Name) || agentFile.MatchString(file.Name) || commandFile.MatchString(file.Name)
		if !mayDeclare || file.Leaves {
			continue
		}
		s, data := scanner{file: file.Name, seen: map[Fact]bool{}}, read(file.Name)
		_ = s.pluginFile(data, document.Decode(data)) // its own scan says what is wrong with it
		for _, fact := range s.facts {
			if fact.Kind.RunsUnasked() {
				s.mentions = append(s.mentions, fact.Value)
			}
		}
		// The rest of a sub-agent's or a command's file is prose.
		if isJSON(file.Name) && len(s.facts) > 0 {
			trace.unasked[file.Name] = true
		}
		trace.follow(strings.Join(s.mentions, " "), path.Dir(file.Name))
	}
	for i := 0; i < len(trace.queue); i++ {
		name := trace.queue[i]
		if data := read(name); !isBinary(data) {
			trace.follow(commentLine.ReplaceAllString(string(data), ""), path.Dir(name))
		}
	}
	return trace.unasked
}

type tracer struct {
	isCode, unasked map[string]bool
	// inFolder has the code below each folder that has not been named yet.
	inFolder map[string][]string
	queue    []string
}

func (t *tracer) reach(name string) {
	if t.isCode[name] && !t.unasked[name] {
		t.unasked[name] = true
		t.queue = append(t.queue, name)
	}
}

func (t *tracer) reachFolder(dir string) {
	for _, name := range t.inFolder[dir] {
		t.reach(name)
	}
	delete(t.inFolder, dir)
}

// follow reaches each file or folder that a text names, from the plugin's folder or from the text's own.
func (t *tracer) follow(text, dir string) {
	tried := map[string]bool{}
	for _, word := range pathLike.FindAllString(text, -1) {
		if tried[word] || len(word) > longestPath {
			continue
		}
		tried[word] = true
		// Its first parts may be a variable for the plugin's folder.
		for rest, more := word, true; more; _, rest, more = strings.Cut(rest, "/") {
			for _, from := range []string{".", dir} {
				name := path.Join(from, rest)
				// A folder may go on PATH, or be run file by file. A bare word is too often prose to be taken for one.
				if strings.Contains(word, "/") && strings.Trim(rest, "./") != "" {
					t.reachFolder(name)
				}
				for _, ending := range importEndings {
					t.reach(name + ending)
				}
				// TypeScript imports a file by the name that it would be compiled to.
				if stem, isCompiled := strings.CutSuffix(name, ".js"); isCompiled {
					t.reach(stem + ".ts")
					t.reach(stem + ".tsx")
				}
				t.reach(path.Join(from, strings.ReplaceAll(rest, ".", "/")) + ".py")
			}
		}
	}
}
