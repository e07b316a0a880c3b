// Package backend has the loader's backends for disk, agent state and mounts.
// Git and S3 have packages of their own, so that only their users link them.
package backend

import (
	"github.com/skillscope/skillscope/loader"
	"github.com/skillscope/skillscope/loader/internal/folder"
)

// Root serves a folder under virtual paths: "/" is the folder, and nothing leads out of it.
func Root(dir string) (loader.Backend, error) { return disk(dir, true) }

// Disk serves the host's own paths. Relative ones start at dir.
func Disk(dir string) (loader.Backend, error) { return disk(dir, false) }

func disk(dir string, virtual bool) (loader.Backend, error) {
	root, err := folder.Resolved(dir)
	if err != nil {
		return nil, err
	}
	return &folder.Backend{Tree: folder.Disk{}, Root: root, Virtual: virtual, OnDisk: true}, nil
}
