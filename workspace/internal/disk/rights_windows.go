package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func canKeepRights(root *os.Root, name string, _ fs.FileInfo) error {
	file, err := root.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info); err != nil {
		return err
	}
	if info.NumberOfLinks > 1 {
		return errHardLinks
	}
	return nil
}

// copyRights copies the access list, where that is not the one which the new file has inherited from its folder.
func copyRights(file, original *os.File) error {
	wanted, err := securityOf(original)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, windows.ERROR_INVALID_FUNCTION) {
		return nil // the file system has no access lists
	} else if err != nil {
		return err
	}
	present, err := securityOf(file)
	if err != nil || present.String() == wanted.String() {
		return err
	}
	if err := setAccessList(file.Name(), wanted); err != nil {
		return fmt.Errorf("its access list cannot be kept: %w", err)
	}
	return nil
}

func securityOf(file *os.File) (*windows.SECURITY_DESCRIPTOR, error) {
	return windows.GetSecurityInfo(windows.Handle(file.Fd()), windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
}

func setAccessList(native string, from *windows.SECURITY_DESCRIPTOR) error {
	list, _, err := from.DACL()
	if err != nil {
		return err
	}
	control, _, err := from.Control()
	if err != nil {
		return err
	}
	var inheritance windows.SECURITY_INFORMATION = windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 {
		inheritance = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	parts := windows.DACL_SECURITY_INFORMATION | inheritance
	return windows.SetNamedSecurityInfo(native, windows.SE_FILE_OBJECT, parts, nil, nil, list, nil)
}
