//go:build linux || darwin

package disk

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// accessList is the attribute in which Linux keeps a POSIX ACL.
const accessList = "system.posix_acl_access"

// systemsOwn are the attributes that the system works out for each file, from its content or its writer.
var systemsOwn = []string{"security.ima", "security.evm", "com.apple.provenance", "com.apple.macl"}

// copyAttributes gives one open file the extended attributes of another.
func copyAttributes(to, from int) error {
	wanted, err := attributesOf(from)
	if err != nil {
		return err
	}
	present, err := attributesOf(to)
	if err != nil {
		return err
	}
	// A new file inherits its folder's default list, which the original may not have.
	if present[accessList] != "" && wanted[accessList] == "" {
		if err := unix.Fremovexattr(to, accessList); err != nil {
			return err
		}
	}
	for name, value := range wanted {
		if now, has := present[name]; has && now == value || slices.Contains(systemsOwn, name) {
			continue
		}
		if err := unix.Fsetxattr(to, name, []byte(value), 0); err != nil {
			return err
		}
	}
	return nil
}

func attributesOf(file int) (map[string]string, error) {
	names, err := fetch(func(into []byte) (int, error) { return unix.Flistxattr(file, into) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	attributes := map[string]string{}
	for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == 0 }) {
		attributes[name], err = fetch(func(into []byte) (int, error) { return unix.Fgetxattr(file, name, into) })
		if err != nil {
			return nil, err
		}
	}
	return attributes, nil
}

// fetch asks first for the size of an answer, and then for the answer.
func fetch(ask func(into []byte) (int, error)) (string, error) {
	size, err := ask(nil)
	if err != nil || size == 0 {
		return "", err
	}
	answer := make([]byte, size)
	size, err = ask(answer)
	if err != nil {
		return "", err
	}
	return string(answer[:size]), nil
}
