// Package examples holds the demo library. A Go agent that uses the middleware is in the folder translator.
package examples

import (
	"embed"
	"io/fs"
	"strings"
)

//go:embed demo
var demo embed.FS

// Demo returns the files of the demo library by path, ready for backend.NewMemory.
func Demo() map[string]string {
	files := map[string]string{}
	_ = fs.WalkDir(demo, "demo", func(name string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		if data, err := demo.ReadFile(name); err == nil {
			files["/skills"+strings.TrimPrefix(name, "demo")] = string(data)
		}
		return nil
	})
	return files
}

// DemoSources returns the demo's layers, lowest priority first.
func DemoSources() []string {
	return []string{"/skills/base/", "/skills/user/", "/skills/project/", "/skills/team/"}
}
