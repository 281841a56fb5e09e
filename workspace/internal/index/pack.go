package index

import "github.com/codinglanguage-mapper/mapper/workspace/internal/disk"

// Pack is what a State leaves for later runs.
type Pack struct{}

func (p *Pack) past(disk.Root) past { return past{} }
