package compare

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/inventory"
)

const (
	// maxPairBytes is the size of two files, together, whose lines are still compared.
	maxPairBytes = 512 << 10
	// maxHunkBytes is the size of all changed lines past which no more are kept.
	maxHunkBytes = 32 << 20
	// ownFile stands for the name of a copy's SKILL.md, which may be misnamed or loose.
	ownFile = ""
)

// details compares what lies within two copies: their lines, keys, supporting files and what they can do.
// Then is nil for a skill that is new. The lines of the own file go to the change at lead, if there is one.
func (c *comparison) details(then, now *Skill, lead int) {
	if !c.detailed {
		return
	}
	d := detail{comparison: c, then: then, now: now, lead: lead}
	if then == nil || then.SHA256 != now.SHA256 {
		d.instructions()
	}
	isUntouched := then != nil && then.Path == now.Path && c.before.Untouched != nil && c.before.Untouched(then)
	if then == nil || c.before.HasFiles && !isUntouched {
		d.supportingFiles()
	}
	d.capabilities()
}

type detail struct {
	*comparison
	then, now *Skill
	lead      int
	// had and has are the facts of the files that differ. unsure is true where the earlier ones are not all known.
	had, has []inventory.Fact
	unsure   bool
	// newCode has the lines of each script of a new skill, whose files are no changes by themselves.
	newCode map[string]string
}

// read gives nil for a side that has no such file, or whose content is not at hand.
func (d *detail) read(list *List, skill *Skill, file *File) (data []byte, facts []inventory.Fact) {
	if skill == nil || file == nil || file.Link != "" && file.Name != ownFile {
		return nil, nil // a link may lead to something private
	}
	content := inventory.Content{Name: file.Name, Executable: file.Executable, Owner: skill.owner()}
	name := path.Join(path.Dir(skill.Path), file.Name)
	if file.Name == ownFile {
		name, content.Name, content.Owner = skill.Path, path.Base(skill.Path), inventory.IsSkill
	}
	if list.Read == nil {
		d.unsure = true
		d.leaveOut("the changed lines, which a saved list does not hold")
		if file.Name == ownFile {
			content.Data = []byte(keysAsFile(skill.Keys))
		}
		facts, _ = inventory.Scan(content) // it has at most the keys
		return nil, facts
	}
	data, err := list.Read(name)
	if err == nil {
		content.Data, content.Size = data, int64(len(data))
		facts, err = inventory.Scan(content)
		data = append([]byte{}, data...)
	}
	if err != nil && list == d.after && !errors.Is(err, fs.ErrNotExist) {
		d.leaveOut(fmt.Sprintf("all that %s/%s can do (%v)", skill.Name, content.Name, err))
	}
	return data, facts
}

func keysAsFile(keys []loader.Key) string {
	lines := []string{"---", "name: saved"}
	for _, key := range keys {
		lines = append(lines, key.Text)
	}
	return strings.Join(append(lines, "---\n"), "\n")
}

// lines reads both sides of a file, notes their facts, and gives the hunks or a remark on why there are none.
func (d *detail) lines(then, now *File) (hunks, remark string) {
	before, had := d.read(d.before, d.then, then)
	after, has := d.read(d.after, d.now, now)
	d.had, d.has = append(d.had, had...), append(d.has, has...)
	isBinary := func(f inventory.Fact) bool { return f.Kind == inventory.Binary }
	switch {
	case before == nil && then != nil && d.then != nil, after == nil && now != nil:
		return "", ""
	case slices.ContainsFunc(had, isBinary) || slices.ContainsFunc(has, isBinary):
		return "", "binary"
	case len(before)+len(after) > maxPairBytes || d.hunkBytes > maxHunkBytes:
		return "", "too large to show by line"
	}
	hunks = Hunks(loader.Decode(before), loader.Decode(after))
	if hunks == "" && then != nil && now != nil {
		return "", "only its encoding or line ends differ"
	}
	d.hunkBytes += len(hunks)
	return hunks, ""
}

func (d *detail) instructions() {
	own := &File{Name: ownFile}
	if d.then == nil {
		_, d.has = d.read(d.after, d.now, own)
		return
	}
	hunks, remark := d.lines(own, own)
	d.changes[d.lead].Lines, d.changes[d.lead].Cause = hunks, remark
	if !d.before.HasFiles {
		return
	}
	// These have a kind of their own, where the agent reads them.
	reported := map[string]bool{
		"license": d.then.License != d.now.License, "compatibility": d.then.Compatibility != d.now.Compatibility,
		"allowed-tools": !slices.Equal(d.then.AllowedTools, d.now.AllowedTools),
	}
	textOf := func(skill *Skill, name string) string {
		if at := slices.IndexFunc(skill.Keys, func(k loader.Key) bool { return k.Name == name }); at >= 0 {
			return skill.Keys[at].Text
		}
		return ""
	}
	for _, key := range slices.Concat(d.now.Keys, d.then.Keys) {
		if before, after := textOf(d.then, key.Name), textOf(d.now, key.Name); before != after && !reported[key.Name] {
			reported[key.Name] = true
			d.add(d.now, Change{Kind: Key, Before: before, After: after})
		}
	}
}

func (d *detail) supportingFiles() {
	earlier := map[string]*File{}
	for i, file := range d.before.files(d.then) {
		earlier[file.Name] = &d.then.Files[i]
	}
	for i := range d.after.files(d.now) {
		now := &d.now.Files[i]
		d.compareFile(earlier[now.Name], now)
		delete(earlier, now.Name)
	}
	for _, then := range earlier {
		d.compareFile(then, nil)
	}
}

func (d *detail) compareFile(then, now *File) {
	if now != nil && now.Leaves && (then == nil || !then.Leaves) {
		d.has = append(d.has, inventory.Fact{Kind: inventory.Link, Value: now.Link, File: now.Name})
	}
	var change Change
	switch {
	case d.then == nil:
		if inventory.PartOf(now.Name, d.now.owner()) != inventory.Code {
			_, has := d.read(d.after, d.now, now)
			d.has = append(d.has, has...)
			return
		}
		if d.newCode == nil {
			d.newCode = map[string]string{}
		}
		d.newCode[now.Name], _ = d.lines(nil, now)
		return
	case then == nil:
		change = Change{Kind: FileAdded, File: now.Name, After: now.SHA256}
	case now == nil:
		change = Change{Kind: FileRemoved, File: then.Name, Before: then.SHA256}
	case then.SHA256 != now.SHA256 || (then.Link == "") != (now.Link == ""):
		change = Change{Kind: FileEdited, File: now.Name, Before: then.SHA256, After: now.SHA256}
	}
	if change.Kind != "" {
		change.Lines, change.Cause = d.lines(then, now)
		if now != nil && now.Link != "" {
			change.Cause = "by a link to " + now.Link
		}
		d.add(d.now, change)
	}
	if then != nil && now != nil && then.Executable != now.Executable {
		d.add(d.now, Change{Kind: Mode, File: now.Name, Before: then.mode(), After: now.mode()})
	}
}

// capabilities reports each thing that the skill did not have in the files that differ.
func (d *detail) capabilities() {
	type identity struct {
		kind          inventory.Kind
		value, detail string
	}
	identify := func(f inventory.Fact) identity {
		if f.Kind == inventory.Hook || f.Kind == inventory.Server {
			return identity{f.Kind, f.Value, f.Detail}
		}
		return identity{kind: f.Kind, value: f.Value}
	}
	known := map[identity]bool{}
	for _, fact := range d.had {
		known[identify(fact)] = true
	}
	inventory.Sort(d.has)
	for _, fact := range d.has {
		if known[identify(fact)] || fact.Kind == inventory.Variable {
			continue
		}
		known[identify(fact)] = true
		change := Change{Kind: Capability, Fact: fact.Kind, After: fact.Value, File: fact.File, Line: fact.Line}
		fromKeys := d.before.HasFiles && !d.now.isPlugin && (fact.Kind == inventory.Tool || fact.Kind == inventory.Hook)
		change.Cause = fact.Detail
		if fact.Kind == inventory.Script || fact.Kind == inventory.Startup {
			change.Lines = d.newCode[fact.File]
		}
		if d.unsure && !fromKeys && fact.Line > 0 {
			change.Cause = "in a changed file, and perhaps not new"
		}
		d.add(d.now, change)
	}
}
