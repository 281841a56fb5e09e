package change

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/git"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// checkout is a work tree that holds the root or lies in it. It reads objects and the index, and never the files.
type checkout struct {
	git.WorkTree
	above string // the way from its top down to the root, "" or ending in "/"
	below string // or else the way from the root down to its top
}

// entry is a file, link or submodule of a revision or of the index.
type entry struct {
	path string // from the root
	mode string
	id   string
}

// The modes that are not those of plain files.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

func (c checkout) fromRoot(path string) string { return c.below + strings.TrimPrefix(path, c.above) }

func (c checkout) fromTop(path string) string { return c.above + strings.TrimPrefix(path, c.below) }

// treeOf returns the tree of a revision, or "" if there is none.
func (c checkout) treeOf(ctx context.Context, revision string) (string, error) {
	if strings.ContainsAny(revision, "\r\n") {
		return "", nil
	}
	// The revision goes in as data, so that it cannot be an option. git fails on some that it does not know.
	answer, _ := c.Run(ctx, revision+"^{tree}\n", "cat-file", "--batch-check")
	if fields := strings.Fields(string(answer)); len(fields) == 3 && fields[1] == "tree" {
		return fields[0], nil
	}
	_, err := c.Run(ctx, "", "rev-parse", "--git-dir")
	return "", err
}

// entries lists what a tree has in the root.
func (c checkout) entries(ctx context.Context, tree string) (entries []entry, _ error) {
	listing, err := c.Run(ctx, "", "ls-tree", "-r", "-z", tree, "--", cmp.Or(c.above, "."))
	for _, record := range git.Records(listing) {
		head, path, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			entries = append(entries, entry{c.fromRoot(path), fields[0], fields[2]})
		}
	}
	return entries, err
}

// lacking returns the objects of a tree that a partial clone does not have. Asking for one would start a fetch.
func (c checkout) lacking(ctx context.Context, tree string) (map[string]bool, error) {
	listing, err := c.Run(ctx, "", "rev-list", "--objects", "--quiet", "--missing=print", tree)
	lacking := map[string]bool{}
	for line := range strings.FieldsSeq(string(listing)) {
		lacking[strings.TrimPrefix(line, "?")] = true
	}
	return lacking, err
}

// blob is a file as a revision has it.
type blob struct {
	entry
	data     []byte
	ident    bool   // checking it out expands $Id$
	encoding string // and converts it from UTF-8 to this
}

// blobs reads some files, with the attributes that make a checkout differ from them (gitattributes(5)).
func (c checkout) blobs(ctx context.Context, files []entry) ([]blob, error) {
	var ids, paths strings.Builder
	for _, file := range files {
		ids.WriteString(file.id + "\n")
		paths.WriteString(c.fromTop(file.path) + "\x00")
	}
	contents, err := c.Run(ctx, ids.String(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	listing, err := c.Run(ctx, paths.String(), "check-attr", "--stdin", "-z", "ident", "working-tree-encoding")
	if err != nil {
		return nil, err
	}
	// Each file has two triples of path, attribute and value.
	attributes := strings.Split(string(listing), "\x00")
	blobs := make([]blob, len(files))
	for i, file := range files {
		header, rest, _ := bytes.Cut(contents, []byte("\n"))
		size, err := strconv.Atoi(string(header[bytes.LastIndexByte(header, ' ')+1:]))
		if err != nil || size >= len(rest) || len(attributes) < 6*(i+1) {
			return nil, fmt.Errorf("git cannot give the earlier text of %s", file.path)
		}
		blobs[i] = blob{entry: file, data: rest[:size], ident: attributes[6*i+2] == "set"}
		blobs[i].encoding, _ = text.Canonical(attributes[6*i+5])
		contents = rest[size+1:]
	}
	return blobs, nil
}

// holds hashes some bytes as git does, and reports whether they are the entry's.
func (e entry) holds(data []byte) bool {
	h := sha1.New()
	if len(e.id) == hex.EncodedLen(sha256.Size) {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return hex.EncodeToString(h.Sum(nil)) == e.id
}
