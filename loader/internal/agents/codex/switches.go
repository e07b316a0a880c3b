package codex

import (
	"github.com/skillscope/skillscope/loader/internal/agent"
	"github.com/skillscope/skillscope/loader/internal/edits"
)

// switches has one scope, since the agent reads [[skills.config]] only in the user's own file.
func (f *finder) switches() *agent.Switches {
	return &agent.Switches{
		States: []agent.State{agent.On, agent.Off}, Scopes: []agent.Scope{{Name: "user", Path: f.userFile}},
		ByPath: true, Write: writeSwitches,
	}
}

// writeSwitches names a skill by its path where it can, so that another project's skill of that name stays as it is.
func writeSwitches(scope agent.Scope, wishes []agent.Wish, open func(string) *edits.File) {
	const name = "skills.config"
	file := open(scope.Path)
	skills, plugins := agent.SplitWishes(wishes)
	var added []edits.Table
	gone := map[edits.Table]bool{}
	for _, wish := range skills {
		tables := []edits.Table{{Key: "name", Value: wish.Name}}
		for _, path := range wish.Files {
			tables = append(tables, edits.Table{Key: "path", Value: path})
		}
		for _, table := range tables {
			gone[table] = wish.State == agent.On && !wish.Insists
		}
		for _, table := range tables[min(len(wish.Files), 1):] {
			table.Enabled = wish.State == agent.On
			if wish.State == agent.Off || wish.Insists {
				added = append(added, table)
			}
		}
	}
	file.RemoveTables(name, func(table edits.Table) bool { return gone[table] })
	file.AppendTables(name, added)
	for _, wish := range plugins {
		file.SetEnabled("plugins", wish.Name, wish.State == agent.On)
	}
	file.CheckTOML("skills", "plugins")
}
