//go:build unix && !linux && !darwin

package disk

func copyAttributes(_, _ int) error { return nil }
