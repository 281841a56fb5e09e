package cache

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// A seal is the stamp that a file had when all of it was found intact and was safe on the disk.
// While that holds, a run need not read what its question does not use.
const sealSuffix = ".seal"

func sealOf(stamp disk.Stamp) []byte { return fmt.Append(nil, stamp) }

func (s *Store) openSealed(suffix string) part {
	stamp, p := disk.StampNative(s.stem+suffix), s.open(suffix)
	p.path, p.stamp = s.stem+suffix, stamp
	seal, _ := os.ReadFile(p.path + sealSuffix)
	p.isSealed = p.mapped != nil && bytes.Equal(seal, sealOf(stamp))
	return p
}

// seal is for a part that has been read and found intact.
func (p part) seal() {
	isDue := !p.isSealed && p.mapped != nil && p.stamp.Changed != 0
	if !isDue || !p.stamp.Proves(disk.StampNative(p.path)) || p.Sync() != nil {
		return
	}
	_ = write(p.path+sealSuffix, func(out io.Writer) error {
		_, err := out.Write(sealOf(p.stamp))
		return err
	})
}
