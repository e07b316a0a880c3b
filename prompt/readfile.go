package prompt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/skillscope/skillscope/loader"
)

const (
	defaultLimit = 100
	// A longer line continues on rows numbered 7.1, 7.2 and so on.
	maxRowLength = 5000
	// maxResult keeps one result from filling a model's context.
	maxResult = 400_000
)

// ReadFileTool describes read_file to a model.
func ReadFileTool() Tool {
	return Tool{
		Name:        "read_file",
		Description: "Return the numbered lines of a skill's file.",
		Parameters: json.RawMessage(`{"type":"object","required":["file_path"],"properties":{` +
			`"file_path":{"type":"string","description":"Full path of the file."},` +
			`"offset":{"type":"integer","description":"Lines to skip. Default 0."},` +
			`"limit":{"type":"integer","description":"Most lines to return. Default 100."}}}`),
	}
}

// ReadFileArgs are the arguments of a read_file call. A Limit of 0 means 100 lines.
type ReadFileArgs struct {
	Path   string `json:"file_path"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

// FileText is the result of a read_file call.
type FileText struct {
	// Text has the numbered lines, for the model.
	Text string
	// Skill is the listed skill that the file belongs to.
	Skill *loader.Copy
}

// ReadFile is the read_file tool. It serves only the files of the skills
// listed in state, and follows no link out of a skill's folder.
func (m *Middleware) ReadFile(ctx context.Context, state *State, args ReadFileArgs) (FileText, error) {
	snapshot := state.Snapshot()
	if snapshot == nil {
		return FileText{}, ErrNotLoaded
	}
	name := path.Clean(args.Path)
	var owner *loader.Copy
	for _, skill := range snapshot.Listed {
		if within(name, path.Clean(skill.Dir())) && (owner == nil || len(skill.Path) > len(owner.Path)) {
			owner = skill
		}
	}
	if owner == nil || name != path.Clean(owner.Path) && m.leadsOut(ctx, owner, name) {
		return FileText{}, fmt.Errorf("%q is not a file of a listed skill", args.Path)
	}
	data, err := loader.ReadFile(ctx, m.library.Backend, name, loader.MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return FileText{}, fmt.Errorf("%q does not exist", args.Path)
	} else if err != nil {
		return FileText{}, fmt.Errorf("%q: %w", args.Path, err)
	}
	text, err := numberLines(loader.Decode(data), max(args.Offset, 0), args.Limit)
	return FileText{text, owner}, err
}

func within(name, dir string) bool {
	if dir == "." {
		return !path.IsAbs(name) && !strings.HasPrefix(name, "..")
	}
	return strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}

// leadsOut reports whether links take a path out of its skill's folder, or whether that cannot be told.
func (m *Middleware) leadsOut(ctx context.Context, owner *loader.Copy, name string) bool {
	home, err := m.library.Backend.List(ctx, owner.Dir())
	if err != nil {
		return true
	}
	dir, err := m.library.Backend.List(ctx, path.Dir(name))
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	target := path.Join(dir.Real, path.Base(name))
	isTheLink := func(e loader.Entry) bool { return e.Link != nil && strings.EqualFold(e.Name, path.Base(name)) }
	if at := slices.IndexFunc(dir.Entries, isTheLink); at >= 0 {
		target = dir.Entries[at].Link.Target
	}
	return !within(target, path.Clean(home.Real))
}

func numberLines(text string, offset, limit int) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "(The file is empty.)", nil
	}
	if limit <= 0 {
		limit = defaultLimit
	}
	type row struct{ number, text string }
	var rows []row
	number, size, width := 0, 0, 0
	for line := range strings.Lines(text) {
		number++
		if number <= offset {
			continue
		} else if number-offset > limit || size > maxResult {
			break
		}
		runes := []rune(strings.TrimSuffix(line[:min(len(line), maxResult)], "\n"))
		for piece := 0; piece == 0 || piece*maxRowLength < len(runes); piece++ {
			label := strconv.Itoa(number)
			if piece > 0 {
				label += "." + strconv.Itoa(piece)
			}
			rows = append(rows, row{label, string(runes[piece*maxRowLength : min(len(runes), (piece+1)*maxRowLength)])})
			width = max(width, len(label))
		}
		size += len(line)
	}
	if len(rows) == 0 {
		return "", fmt.Errorf("the offset %d is past the file's %d lines", offset, number)
	}
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = fmt.Sprintf("%*s  %s", width, r.number, r.text)
	}
	if size > maxResult {
		lines = append(lines, "(Cut short for size. Read on with a higher offset.)")
	}
	return strings.Join(lines, "\n"), nil
}
