//go:build conformance && linux

package programs

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/ui/internal/fixture"
)

// Each agent is given so many generated frontmatters and layouts.
const frontmatterCount, layoutCount = 600, 50

// slowLayoutCount is for an agent that takes many seconds to start.
const slowLayoutCount = 25

// sample is the size of a test under -short, and whole its size otherwise. The seeds are the same, so the sample is the
// start of the whole.
func sample(short, whole int) int {
	if testing.Short() {
		return short
	}
	return whole
}

// leaveOutOfSample skips a long test under -short. The sample keeps a test of the same kind for a quicker program.
func leaveOutOfSample(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("only the whole run has it")
	}
}

// terrain says where an agent's generated layouts put skills. The project is work, with the folders work/app and
// work/app/web; a layout starts in one of the three, and most make work a repository.
type terrain struct {
	// sources are folders to put skills in. Include some that the agent should not read.
	sources []string
	// uniqueNames is for an agent that leaves the winner among equal names to chance.
	uniqueNames bool
	// vary, if set, adds what is the agent's own, such as settings and plugins.
	vary func(*draft)
}

// draft is a layout being made.
type draft struct {
	*rand.Rand
	setup
	// skills are those written so far, whether or not an agent would find them.
	skills      []placed
	uniqueNames bool
	// number is the layout's place among those of its terrain.
	number, serial int
}

// placed is a skill's name, and its SKILL.md as reached from its source.
type placed struct{ name, file string }

// layouts makes seeded setups. The names of their skills and skill folders all hold "zz".
func (t terrain) layouts(count int) []setup {
	count = sample(4, count)
	setups := make([]setup, count)
	for i := range setups {
		d := &draft{Rand: rand.New(rand.NewPCG(5, uint64(i))), uniqueNames: t.uniqueNames, number: i}
		d.name, d.files, d.links = fmt.Sprintf("layout-%02d", i), map[string]string{}, map[string]string{}
		d.dir = d.pick("work", "work", "work/app", "work/app/web")
		if !d.oneIn(6) {
			d.repositories = append(d.repositories, "work")
		}
		if d.oneIn(8) {
			d.repositories = append(d.repositories, "work/app")
		}
		for _, source := range t.sources {
			if d.oneIn(2) {
				d.fill(source)
			}
		}
		if t.vary != nil {
			t.vary(d)
		}
		setups[i] = d.setup
	}
	return setups
}

func (d *draft) pick(options ...string) string { return options[d.IntN(len(options))] }

// inTurn gives each option to one layout after another, so that even a sample has the first.
func (d *draft) inTurn(options ...string) string { return options[d.number%len(options)] }

func (d *draft) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d *draft) someSkill() placed { return d.skills[d.IntN(len(d.skills))] }

// newName is a name that the layout has not used. Its start varies, so that an agent's way of sorting shows.
func (d *draft) newName() string {
	d.serial++
	return fmt.Sprintf("%s%d", d.pick("zz-a", "zz-b", "zz-m", "zz-", "a-zz", "zz-B", "zz_c"), d.serial)
}

// skill writes a valid skill with a description of its own.
func (d *draft) skill(folder, name string) {
	file := folder + "/SKILL.md"
	d.files[file] = d.skillText(name)
	d.skills = append(d.skills, placed{name, file})
}

func (d *draft) skillText(name string) string {
	d.serial++
	return fixture.Skill(name, fmt.Sprintf("Does task %d%s.", d.serial, strings.Repeat(" and more", d.IntN(12))))
}

// fill puts a few skills in a source, in the usual way and in odd ones. Now and then the source is itself a link.
func (d *draft) fill(source string) {
	folder := source
	if d.oneIn(10) {
		folder = "store/" + d.newName()
		d.links[source] = rootMark + "/" + folder
	}
	first := len(d.skills)
	name := d.newName()
	d.skill(folder+"/"+name, name)
	for range d.IntN(4) {
		d.oddSkill(folder, folder+"/"+name)
	}
	for i := first; i < len(d.skills); i++ {
		d.skills[i].file = source + strings.TrimPrefix(d.skills[i].file, folder)
	}
}

func (d *draft) oddSkill(source, neighbour string) {
	name := d.newName()
	folder, stored := source+"/"+name, "store/"+name
	upToRoot := strings.Repeat("../", strings.Count(folder, "/"))
	switch d.IntN(15) {
	case 0:
		d.skill(source+"/"+strings.Repeat("group/", 1+d.IntN(7))+name, name)
	case 1:
		d.skill(neighbour+d.pick("/", "/parts/")+name, name)
	case 2:
		d.skill(source+d.pick("/.", "/.hidden/", "/node_modules/", "/_")+name, name)
	case 3:
		d.files[folder+d.pick("/skill.md", "/Skill.md", "/SKILL.MD", ".md", "/README.md")] = d.skillText(name)
	case 4:
		d.skill(source, name)
	case 5:
		d.skill(folder+d.pick("-folder", " folder", "-目录"), name)
	case 6, 7:
		d.files[stored+"/SKILL.md"] = d.skillText(name)
		d.links[folder] = d.pick(upToRoot, rootMark+"/") + stored
		d.skills = append(d.skills, placed{name, folder + "/SKILL.md"})
	case 8:
		d.files[stored+".md"] = d.skillText(name)
		d.links[folder+"/SKILL.md"] = "../" + upToRoot + stored + ".md"
		d.skills = append(d.skills, placed{name, folder + "/SKILL.md"})
	case 9:
		d.links[folder] = d.pick("gone", name) // dangling, or looping
	case 10:
		if !d.uniqueNames {
			d.links[folder] = rootMark + "/" + path.Dir(d.someSkill().file)
		}
	case 11, 12, 13:
		earlier := d.someSkill().name
		twin := source + "/" + earlier
		taken := slices.ContainsFunc(d.skills, func(s placed) bool { return path.Dir(s.file) == twin })
		if !d.uniqueNames && !taken && d.links[twin] == "" {
			d.skill(twin, earlier)
		}
	default:
		d.skill(folder, name)
	}
}
