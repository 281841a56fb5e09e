// Package patch shows changes to a workspace's files, names a plan of them, and writes it. Whatever happens meanwhile,
// each file is either as it was or whole and new. It knows nothing of why the files change.
//
// It is engine, not library: nothing here is promised to other modules.
package patch

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Change is the new content for a file that must still have the old.
type Change struct {
	Path    string // relative to the root, with "/"
	OldHash string
	Content []byte
}

// Hash returns the SHA-256 of data in hexadecimal.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Digest is a short Hash, for people to copy.
func Digest(data []byte) string { return Hash(data)[:16] }

// PlanID names some changes, and the basis on which they were made.
// It hashes the new bytes themselves, so that it vouches for what is written.
func PlanID(basis string, changes []Change) string {
	summary := []byte(basis)
	for _, change := range changes {
		summary = fmt.Appendf(summary, "\n%q %s %s", change.Path, change.OldHash, Hash(change.Content))
	}
	return "plan:" + Digest(summary)
}
