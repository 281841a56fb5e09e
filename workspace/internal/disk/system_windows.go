package disk

import (
	"io"
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// fileBasicInfo is FILE_BASIC_INFO, the only place where Windows tells a file's change time.
type fileBasicInfo struct {
	_                                    [0]uint64 // its alignment
	created, accessed, modified, changed windows.Filetime
	_                                    [8]byte
}

func stat(native string) Stamp {
	const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const alsoFolders = windows.FILE_FLAG_BACKUP_SEMANTICS
	name, err := windows.UTF16PtrFromString(native)
	if err != nil {
		return Stamp{}
	}
	file, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, sharing, nil,
		windows.OPEN_EXISTING, alsoFolders, 0)
	if err != nil {
		return Stamp{}
	}
	defer windows.CloseHandle(file)
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(file, &info); err != nil {
		return Stamp{}
	}
	return Stamp{
		Size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		Modified: info.LastWriteTime.Nanoseconds(),
		Changed:  changeTime(file),
		Inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}
}

// changeTime is zero on a file system that keeps none, such as FAT.
func changeTime(file windows.Handle) int64 {
	var info fileBasicInfo
	buffer := (*byte)(unsafe.Pointer(&info))
	err := windows.GetFileInformationByHandleEx(file, windows.FileBasicInfo, buffer, uint32(unsafe.Sizeof(info)))
	if err != nil || info.changed == (windows.Filetime{}) {
		return 0
	}
	return info.changed.Nanoseconds()
}

// openPlain refuses a link.
func openPlain(native string) (*os.File, error) {
	if info, err := os.Lstat(native); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, ErrNotRegular
	}
	return os.Open(native)
}

func openQuickly(native string) (io.ReadCloser, int64, error) { return OpenNative(native) }
