package wire

import "testing"

func TestURIs(t *testing.T) {
	for _, c := range []struct {
		uri       URI
		windows   bool
		path      string // "" when it names no local file
		canonical URI
	}{
		{"file:///src/b%20c+%c3%a9.py", false, "/src/b c+é.py", "file:///src/b%20c+%C3%A9.py"},
		{"file://localhost/src/a.py", false, "/src/a.py", "file:///src/a.py"},
		{"file:/src/C#/100%.cs", false, "/src/C#/100%.cs", "file:///src/C%23/100%25.cs"},
		{"file://elsewhere/src/a.py", false, "", ""},
		{"untitled:Untitled-1", false, "", ""},
		{"file:///c%3A/My%20Code/Unit1.pas", true, `C:\My Code\Unit1.pas`, "file:///C:/My%20Code/Unit1.pas"},
		{"file://D:/a.cs", true, `D:\a.cs`, "file:///D:/a.cs"},
		{"file://server/share/a.cs", true, `\\server\share\a.cs`, "file://server/share/a.cs"},
	} {
		path, isFile := c.uri.path(c.windows)
		if isFile != (c.path != "") || isFile && (path != c.path || uriOf(path, c.windows) != c.canonical) {
			t.Errorf("%s gives %q, %v, and then %s", c.uri, path, isFile, uriOf(path, c.windows))
		}
	}
}
