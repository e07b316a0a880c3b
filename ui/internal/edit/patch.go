package edit

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Patch is the changes as git apply takes them in the folder dir. The root is that of dir's repository, or dir itself.
// It leaves that folder if some file is not below it: git apply then needs --unsafe-paths.
func Patch(changes []Change, root, dir string) (patch string, leaves bool) {
	prefix, _ := filepath.Rel(root, dir) // both are absolute
	var out strings.Builder
	for _, change := range changes {
		from, err := filepath.Rel(dir, change.Path)
		if err != nil { // it is on another drive
			from = change.Path
		}
		leaves = leaves || !filepath.IsLocal(from)
		// Git takes paths from the root, and passes in silence over any that does not start with the working folder.
		// With the ".." left in, it applies or complains.
		if prefix != "." {
			from = prefix + "/" + from
		}
		change.writePatch(&out, filepath.ToSlash(from))
	}
	return out.String(), leaves
}

func (c Change) writePatch(out *strings.Builder, from string) {
	folder, name := path.Split(from)
	to := folder + cmp.Or(c.NewName, name)
	fmt.Fprintf(out, "diff --git %s %s\n", gitQuote("a/"+from), gitQuote("b/"+to))
	if from != to {
		fmt.Fprintf(out, "rename from %s\nrename to %s\n", gitQuote(from), gitQuote(to))
	}
	before, after, old := string(c.Before), string(c.After), gitQuote("a/"+from)
	switch {
	case c.LinkTo != "":
		out.WriteString("new file mode 120000\n")
		after, old = c.LinkTo, "/dev/null"
	case c.IsNew:
		out.WriteString("new file mode 100644\n")
		old = "/dev/null"
	}
	// The edits are of that very text.
	hunks, _ := udiff.ToUnified(old, gitQuote("b/"+to), before, udiff.Lines(before, after), udiff.DefaultContextLines)
	out.WriteString(hunks)
}

// gitQuote writes a path as git does, with an octal escape for each byte that could be misread.
func gitQuote(name string) string {
	var quoted strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\%03o`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	if quoted.Len() == len(name) && !strings.Contains(name, " ") {
		return name
	}
	return `"` + quoted.String() + `"`
}
