package format_test

import (
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// accessList is a POSIX ACL by which the owner and user 1234 may read and write, and the group nothing.
func accessList() string {
	const anyone = 1<<32 - 1
	list := binary.LittleEndian.AppendUint32(nil, 2)
	for _, entry := range []struct {
		Tag, Rights uint16
		ID          uint32
	}{{1, 6, anyone}, {2, 6, 1234}, {4, 0, anyone}, {16, 6, anyone}, {32, 0, anyone}} {
		list = must(binary.Append(list, binary.LittleEndian, entry))
	}
	return string(list)
}

func attribute(path, name string) string {
	value := make([]byte, 1000)
	size, _ := unix.Getxattr(path, name, value)
	return string(value[:max(size, 0)])
}

func TestApplyKeepsAccessListsAndAttributes(t *testing.T) {
	const access = "system.posix_acl_access"
	g, root := open(t, untidy, builtIn)
	listed := filepath.Join(root, "a.py")
	if err := errors.Join(
		unix.Setxattr(listed, access, []byte(accessList()), 0),
		unix.Setxattr(listed, "user.tag", []byte("keep"), 0),
		unix.Setxattr(filepath.Join(root, "sub"), "system.posix_acl_default", []byte(accessList()), 0),
	); err != nil {
		t.Skip("the file system has no access lists: ", err)
	}
	equal(t, "files", tidy, formatted(t, g, root))
	equal(t, "list", accessList(), attribute(listed, access))
	equal(t, "attribute", "keep", attribute(listed, "user.tag"))
	equal(t, "list of a file that had none", "", attribute(filepath.Join(root, "sub/b.py"), access))
}

func TestApplyKeepsTheOwnerOrRefusesTheFile(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can give files away")
	}
	g, root := open(t, untidy, builtIn)
	others := filepath.Join(root, "sub/b.py")
	must(0, errors.Join(
		os.Chown(filepath.Join(root, "a.py"), nobody, 0),
		os.Chown(others, 1234, 5678), os.Chmod(others, 0o666), os.Chmod(filepath.Dir(others), 0o777),
	))
	equal(t, "error", "<nil>", suffer(root, "another user"))
	equal(t, "files", files{"a.py": tidy["a.py"], "sub/b.py": untidy["sub/b.py"]}, onDisk(root))

	equal(t, "files as root", tidy, formatted(t, g, root))
	stat := must(os.Stat(others)).Sys().(*syscall.Stat_t)
	equal(t, "owner", [2]uint32{1234, 5678}, [2]uint32{stat.Uid, stat.Gid})
}
