package cache

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// A seal is the stamp that a base had when all its trees were found intact and were safe on the disk.
// While that holds, a run need not read the trees that its question does not use.
const sealSuffix = ".seal"

func sealOf(stamp disk.Stamp) []byte { return fmt.Append(nil, stamp) }

func (s *Store) hasSeal(stamp disk.Stamp) bool {
	seal, _ := os.ReadFile(s.stem + sealSuffix)
	return bytes.Equal(seal, sealOf(stamp))
}

func (s *Store) seal(base part, stamp disk.Stamp) {
	if !stamp.Proves(disk.StampNative(s.stem+baseSuffix)) || stamp.Changed == 0 || base.Sync() != nil {
		return
	}
	_ = write(s.stem+sealSuffix, func(out io.Writer) error {
		_, err := out.Write(sealOf(stamp))
		return err
	})
}
