package change

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// staging is what git's index says.
type staging struct {
	submodules map[string]string // the commit of each, by path
	sparse     map[string]string // the object of each file that a sparse checkout leaves out
	files      map[string]stagedFile
	written    int64 // the time of the index itself
}

// stagedFile is the object that git made of a file, and git's own words on the file's times and size then.
type stagedFile struct{ id, status string }

func (c checkout) staging(ctx context.Context) (staging, error) {
	const statusLines = 5
	staged := staging{map[string]string{}, map[string]string{}, nil, disk.StampNative(c.IndexFile()).Modified}
	output, err := c.Run(ctx, "", "ls-files", "-t", "--stage", "--debug", "-z", "--", cmp.Or(c.above, "."))
	rest := string(output)
	staged.files = make(map[string]stagedFile, strings.Count(rest, "\n")/statusLines)
	for rest != "" {
		var record, status string
		record, rest, _ = strings.Cut(rest, "\x00")
		status, rest = cutIndented(rest)
		head, path, _ := strings.Cut(record, "\t")
		switch fields := strings.Fields(head); {
		case len(fields) < 3:
		case fields[1] == submoduleMode:
			staged.submodules[c.fromRoot(path)] = fields[2]
		case fields[0] == "S":
			staged.sparse[c.fromRoot(path)] = fields[2]
		default:
			staged.files[c.fromRoot(path)] = stagedFile{fields[2], status}
		}
	}
	return staged, err
}

// cutIndented cuts a text after the indented lines with which it begins.
func cutIndented(text string) (indented, rest string) {
	for rest = text; strings.HasPrefix(rest, " "); {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return text[:len(text)-len(rest)], rest
}

// proves reports whether a file with some stamp is surely an entry's, so that it need not be read.
// One that is no older than the index may have been written again unnoticed (git's racy-git.txt).
func (s staging) proves(e entry, stamp disk.Stamp) bool {
	file := s.files[e.path]
	has := func(label, value, end string) bool { return strings.Contains(file.status, label+value+end) }
	return file.id == e.id && 0 < stamp.Modified && stamp.Modified < s.written &&
		has("size: ", strconv.FormatInt(stamp.Size, 10), "\t") &&
		has("mtime: ", gitTime(stamp.Modified), "\n") &&
		(stamp.Changed == 0 || has("ctime: ", gitTime(stamp.Changed), "\n"))
}

func gitTime(nanoseconds int64) string {
	t := time.Unix(0, nanoseconds)
	return strconv.FormatInt(t.Unix(), 10) + ":" + strconv.Itoa(t.Nanosecond())
}
