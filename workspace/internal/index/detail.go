package index

import (
	"container/list"
	"sync"
	"unsafe"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// detailBudget is the number of bytes of detail trees that a workspace keeps between questions.
const detailBudget = 40 << 20

// Detail returns the whole tree of a file that has an Outline. If the text is Outdated, the outline has to do.
func (f *File) Detail() *tree.File {
	if detail := f.state.details.get(f.parse.serial); detail != nil {
		return detail
	}
	if f.Outdated() || f.parse.failure != "" {
		return f.Outline
	}
	detail := f.unit.reader().Detail(f.Path, f.Text())
	f.state.details.put(f.parse.serial, detail)
	return detail
}

// detailCache keeps the trees that were used last. It passes from each State to the next.
type detailCache struct {
	mu       sync.Mutex
	bySerial map[uint64]*list.Element
	recent   list.List // of cachedDetail, the latest first
	bytes    int
}

type cachedDetail struct {
	serial uint64
	detail *tree.File
}

func (c *detailCache) get(serial uint64) *tree.File {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.bySerial[serial]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(cachedDetail).detail
}

func (c *detailCache) put(serial uint64, detail *tree.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bySerial == nil {
		c.bySerial = map[uint64]*list.Element{}
	}
	if c.bySerial[serial] == nil {
		c.bySerial[serial] = c.recent.PushFront(cachedDetail{serial, detail})
		c.bytes += sizeOf(detail)
	}
	for c.bytes > detailBudget && c.recent.Len() > 1 {
		c.remove(c.recent.Back())
	}
}

// drop lets go of the tree of a file that has changed.
func (c *detailCache) drop(serial uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element := c.bySerial[serial]; element != nil {
		c.remove(element)
	}
}

func (c *detailCache) remove(element *list.Element) {
	cached := c.recent.Remove(element).(cachedDetail)
	delete(c.bySerial, cached.serial)
	c.bytes -= sizeOf(cached.detail)
}

func sizeOf(t *tree.File) int {
	const sideTables, word, fixed = 12, 16, 512
	return len(t.Nodes)*(int(unsafe.Sizeof(tree.Raw{}))+sideTables) + len(t.Decls)*int(unsafe.Sizeof(tree.Decl{})) +
		len(t.Names)*word + len(t.Spellings) + fixed
}
