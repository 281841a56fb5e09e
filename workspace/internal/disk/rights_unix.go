//go:build unix

package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"syscall"
)

var errOtherOwner = errors.New("it belongs to another user or group, to whom a new file cannot be given")

func canKeepRights(root *os.Root, name string, info fs.FileInfo) error {
	stat := info.Sys().(*syscall.Stat_t)
	switch user := os.Geteuid(); {
	case stat.Nlink > 1:
		return errHardLinks
	case user == 0:
		return nil
	case int(stat.Uid) != user:
		return errOtherOwner
	}
	groups, _ := os.Getgroups()
	if slices.Contains(append(groups, os.Getegid()), int(stat.Gid)) {
		return nil
	}
	folder, err := root.Stat(path.Dir(name))
	if err != nil {
		return err
	}
	handsDownGroup := runtime.GOOS != "linux" || folder.Mode()&fs.ModeSetgid != 0
	if !handsDownGroup || folder.Sys().(*syscall.Stat_t).Gid != stat.Gid {
		return errOtherOwner
	}
	return nil
}

// copyRights sets the mode last, because a new owner or access list changes it.
func copyRights(file, original *os.File) error {
	wanted, err := original.Stat()
	if err != nil {
		return err
	}
	present, err := file.Stat()
	if err != nil {
		return err
	}
	owner := wanted.Sys().(*syscall.Stat_t)
	if now := present.Sys().(*syscall.Stat_t); now.Uid != owner.Uid || now.Gid != owner.Gid {
		if err := file.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
			return fmt.Errorf("its owner cannot be kept: %w", Cause(err))
		}
	}
	if err := copyAttributes(int(file.Fd()), int(original.Fd())); err != nil {
		return fmt.Errorf("its extended attributes cannot be kept: %w", err)
	}
	return file.Chmod(wanted.Mode())
}
