package wire

import (
	"net/url"
	"runtime"
	"strings"
)

// URI names a document. Clients escape them in different ways, so compare their paths instead.
type URI string

const onWindows = runtime.GOOS == "windows"

// Path returns the absolute path of a file URI, in the system's form.
func (u URI) Path() (path string, isFile bool) { return u.path(onWindows) }

// URIOf returns the URI of an absolute path.
func URIOf(path string) URI { return uriOf(path, onWindows) }

func (u URI) path(windows bool) (string, bool) {
	scheme, rest, _ := strings.Cut(string(u), ":")
	if !strings.EqualFold(scheme, "file") {
		return "", false
	}
	// Some clients escape nothing, so "#", "?" and a lone "%" are taken as parts of the name.
	if unescaped, err := url.PathUnescape(rest); err == nil {
		rest = unescaped
	}
	host, path := "", rest
	if rest, hasHost := strings.CutPrefix(rest, "//"); hasHost {
		host, path, _ = strings.Cut(rest, "/")
		path = "/" + path
	}
	isLocal := host == "" || strings.EqualFold(host, "localhost")
	switch {
	case !windows:
		return path, isLocal && strings.HasPrefix(path, "/")
	case startsWithDrive(host):
		path = "/" + host + path
	case !isLocal:
		path = "//" + host + path
	}
	if local := strings.TrimPrefix(path, "/"); startsWithDrive(local) {
		path = strings.ToUpper(local[:1]) + local[1:]
	}
	return strings.ReplaceAll(path, "/", `\`), true
}

func startsWithDrive(path string) bool { return len(path) >= 2 && path[1] == ':' }

func uriOf(path string, windows bool) URI {
	u := url.URL{Scheme: "file", Path: path}
	if windows {
		u.Path = "/" + strings.ReplaceAll(path, `\`, "/")
		if share, isRemote := strings.CutPrefix(u.Path, "///"); isRemote {
			u.Host, share, _ = strings.Cut(share, "/")
			u.Path = "/" + share
		}
	}
	return URI(u.String())
}
