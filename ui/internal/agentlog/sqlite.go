package agentlog

import (
	"cmp"
	"context"
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/skillscope/skillscope/loader/hostpath"
	"github.com/skillscope/skillscope/loader/usage"
)

// readDatabase reads an SQLite file in place, and leaves no file beside it.
func readDatabase(ctx context.Context, path string, read func(usage.Query) error) error {
	// With no journal, no program has the file open, and any other mode would make one. With a journal, the latest
	// records are in that, and are read without a mark in its index.
	mode := "immutable=1"
	if hostpath.IsFile(path + "-wal") {
		mode = "readonly_shm=1"
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=ro&" + mode}
	database, err := sql.Open("sqlite", address.String())
	if err != nil {
		return err
	}
	defer database.Close()
	return read(func(statement string, visit func([]string)) error {
		rows, err := database.QueryContext(ctx, statement)
		if err != nil {
			return err
		}
		defer rows.Close()
		names, err := rows.Columns()
		columns, targets := make([]string, len(names)), make([]any, len(names))
		for i := range columns {
			targets[i] = &columns[i]
		}
		for err == nil && rows.Next() {
			err = rows.Scan(targets...)
			if err == nil {
				visit(columns)
			}
		}
		return cmp.Or(err, rows.Err())
	})
}
