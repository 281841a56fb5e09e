package serve

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// watchClient returns a function that waits a little, and reports whether the client is gone.
// Windows tells of a pipe without a reader only on the next write.
func watchClient() func() bool {
	parent, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(os.Getppid()))
	return func() bool {
		time.Sleep(patience)
		if err != nil {
			return false
		}
		event, err := windows.WaitForSingleObject(parent, 0)
		return err == nil && event == windows.WAIT_OBJECT_0
	}
}
