package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillscope/skillscope/loader"
)

func zipOf(t *testing.T, headers ...zip.FileHeader) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, h := range headers {
		if _, err := w.CreateRaw(&h); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestWhichNamesAreServed(t *testing.T) {
	deep := strings.Repeat("d/", MaxDepth)
	for name, want := range map[string]string{
		deep + "f": "served", deep + "d/f": "too deep", deep + "../f": "refused",
		strings.Repeat("n", maxNameBytes): "served", strings.Repeat("n", maxNameBytes+1): "refused",
		`a\b`: "served", "/a": "refused", "C:a": "refused",
		"__MACOSX/a": "hidden", "__MACOSX/._a": "absent", "__MACOSX/a/": "absent", "a/": "folder",
	} {
		data := zipOf(t, zip.FileHeader{Name: name})
		z, err := ReadZip(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			t.Fatal(err)
		}
		_, err = z.Open(t.Context(), strings.ReplaceAll(name, `\`, "/"))
		got := "absent"
		for word, holds := range map[string]bool{
			"served": err == nil, "folder": errors.Is(err, loader.ErrIsFolder),
			"too deep": z.TooDeep != nil, "refused": z.Refused != nil, "hidden": z.Hidden != nil,
		} {
			if holds {
				got = strings.TrimPrefix(got, "absent") + word
			}
		}
		if got != want {
			t.Errorf("%.40s (%d bytes) is %s, and should be %s", name, len(name), got, want)
		}
	}
}

func TestBothSidesOfEachLimit(t *testing.T) {
	sized := func(size uint64) []*zip.File {
		return []*zip.File{{FileHeader: zip.FileHeader{UncompressedSize64: size}}, {FileHeader: zip.FileHeader{UncompressedSize64: 1}}}
	}
	many := slices.Repeat([]*zip.File{{}}, maxEntries+1)
	_, atLimit := ReadZip(bytes.NewReader(nil), MaxBytes)
	_, over := ReadZip(bytes.NewReader(nil), MaxBytes+1)
	got := fmt.Sprintln(withinLimits(many[1:]), withinLimits(many), withinLimits(sized(maxUnpackedBytes-1)), withinLimits(sized(maxUnpackedBytes)), atLimit, over)
	const want = "<nil> the archive has 200001 entries, over the limit of 200000 <nil> the archive unpacks to more than the limit of 2048 MB " +
		"zip: not a valid zip file the archive is over the limit of 1024 MB\n"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnEncryptedEntryIsDamaged(t *testing.T) {
	data := zipOf(t, zip.FileHeader{Name: "a", Flags: 1})
	z, err := ReadZip(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		_, err = z.Open(t.Context(), "/a")
	}
	if fmt.Sprint(err) != "a file cannot be read: a is encrypted" {
		t.Error(err)
	}
}
