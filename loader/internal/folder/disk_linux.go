package folder

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"

	"golang.org/x/sys/unix"

	"github.com/skillscope/skillscope/loader/internal/storage"
)

// On Linux the kernel can refuse a path with links, so the common case takes
// one call where the general one needs one for each element.

func openDirect(name string, flags uint64) (descriptor, error) {
	fd, err := unix.Openat2(unix.AT_FDCWD, name, &unix.OpenHow{
		Flags:   flags | unix.O_RDONLY | unix.O_NONBLOCK | unix.O_CLOEXEC | unix.O_NOCTTY,
		Resolve: unix.RESOLVE_NO_SYMLINKS})
	if errors.Is(err, unix.ENOENT) {
		return 0, fs.ErrNotExist
	} else if err != nil {
		return 0, ErrIndirect
	}
	return descriptor(fd), nil
}

// OpenDirect implements Direct.
func (Disk) OpenDirect(name string) (storage.File, error) {
	fd, err := openDirect(name, 0)
	if err != nil {
		return storage.File{}, err
	}
	var info unix.Stat_t
	if unix.Fstat(int(fd), &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG {
		_ = fd.Close()
		return storage.File{}, ErrIndirect
	}
	return storage.File{ReadCloser: fd, Size: info.Size, Executable: info.Mode&unix.S_IXUSR != 0}, nil
}

// ReadDirDirect implements Direct.
func (Disk) ReadDirDirect(name string) (entries []storage.Entry, err error) {
	// The layout of struct linux_dirent64.
	const lengthAt, typeAt, nameAt = 16, 18, 19
	fd, err := openDirect(name, unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer fd.Close()
	var buffer [4096]byte
	for {
		n, err := unix.Getdents(int(fd), buffer[:])
		if err != nil {
			return nil, ErrIndirect
		} else if n == 0 {
			return entries, nil
		}
		for record := buffer[:n]; len(record) > 0; record = record[binary.NativeEndian.Uint16(record[lengthAt:]):] {
			child, _, _ := bytes.Cut(record[nameAt:], []byte{0})
			switch kind := record[typeAt]; {
			case string(child) == "." || string(child) == "..":
			case kind == unix.DT_UNKNOWN:
				return nil, ErrIndirect
			case kind == unix.DT_LNK:
				entries = append(entries, Entry(string(child), fs.ModeSymlink))
			default:
				entries = append(entries, storage.Entry{Name: string(child), IsDir: kind == unix.DT_DIR})
			}
		}
	}
}

// descriptor spares each file the cost of an os.File: a finalizer and a try at the poller.
type descriptor int

func (d descriptor) Read(p []byte) (int, error) {
	for {
		switch n, err := unix.Read(int(d), p); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, err
		case n == 0 && len(p) > 0:
			return 0, io.EOF
		default:
			return n, nil
		}
	}
}

func (d descriptor) Close() error { return unix.Close(int(d)) }
