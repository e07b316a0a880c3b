package codex

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/internal/agent"
)

// rendering is the lines within the budget, with their paths in full or behind aliases.
type rendering struct {
	lines  []*line
	table  string
	budget agent.Budget
}

// render fits the lines to the budget twice, with full paths and with aliases, and returns the better result. Better
// means more skills, then more characters of description, then fewer tokens. Full paths win a tie.
func (s *settings) render(lines []*line, budget agent.Budget) rendering {
	full, aliased := rendering{lines: lines, budget: budget}, rendering{budget: budget}
	copies := make([]line, len(lines))
	for i, l := range lines {
		copies[i] = *l
		aliased.lines = append(aliased.lines, &copies[i])
	}
	aliased.table = shortenPaths(aliased.lines)
	// With a table of aliases, the agent's own prose is shorter by this many bytes. Only the part of the table beyond
	// that counts against the budget.
	saved := 142
	if s.omitsDescriptions.Value {
		saved = 144
	}
	overhead := max(len(aliased.table)-saved+bytesPerToken-1, 0) / bytesPerToken
	aliased.budget.Needed, aliased.budget.Used = overhead, overhead
	fit(full.lines, &full.budget)
	fit(aliased.lines, &aliased.budget)
	if overhead >= budget.Limit || slices.Compare(aliased.merits(), full.merits()) <= 0 {
		return full
	}
	return aliased
}

func (r rendering) merits() []int {
	listed, characters := 0, 0
	for _, l := range r.lines {
		if !l.omitted {
			listed++
			characters += utf8.RuneCountInString(l.description[:l.kept])
		}
	}
	return []int{listed, characters, -r.budget.Used}
}

func (r rendering) preface() string {
	const heading = "### Available skills\n"
	if r.table == "" {
		return heading
	}
	return "### Skill roots\n" + r.table + heading
}

// shareRoots lets the cached plugins that have one skill each share the alias of their marketplace's folder.
func shareRoots(catalog *agent.Catalog, lines []*line) {
	byPlugin := map[string][]*line{}
	for _, l := range lines {
		if root := roleOf(catalog.Sources[l.candidate.Source]).pluginRoot; strings.Contains(root, "/plugins/cache/") {
			byPlugin[root] = append(byPlugin[root], l)
		}
	}
	for root, skills := range byPlugin {
		if marketplace := path.Dir(path.Dir(root)); len(skills) == 1 && hostpath.Within(skills[0].path, marketplace) {
			skills[0].root = marketplace
		}
	}
}

// shortenPaths starts each path with the alias of its longest root, and returns the table of the aliases in use.
func shortenPaths(lines []*line) string {
	orders := map[string]int{}
	for _, l := range lines {
		if order, seen := orders[l.root]; !seen || l.order < order {
			orders[l.root] = l.order
		}
	}
	roots := slices.SortedFunc(maps.Keys(orders), func(a, b string) int { return orders[a] - orders[b] })
	aliases, used := map[string]string{}, map[string]bool{}
	for i, root := range roots {
		aliases[root] = "r" + strconv.Itoa(i)
	}
	for _, l := range lines {
		root := l.path
		for aliases[root] == "" && strings.Contains(root, "/") {
			root = root[:strings.LastIndexByte(root, '/')]
		}
		l.path, used[root] = aliases[root]+l.path[len(root):], true
	}
	var table strings.Builder
	for _, root := range roots {
		if used[root] {
			table.WriteString("- `" + aliases[root] + "` = `" + cmp.Or(root, "/") + "`\n")
		}
	}
	return table.String()
}
