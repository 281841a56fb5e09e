package cmake

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// What checks find on x86-64 Linux with glibc. A check for anything else fails.
var (
	systemHeaders = words(strings.Fields(`alloca.h arpa/inet.h assert.h byteswap.h ctype.h cxxabi.h dirent.h dlfcn.h
		elf.h endian.h errno.h execinfo.h fcntl.h fenv.h float.h fnmatch.h getopt.h glob.h grp.h iconv.h ifaddrs.h
		inttypes.h langinfo.h libgen.h limits.h link.h locale.h malloc.h math.h memory.h net/if.h netdb.h netinet/in.h
		netinet/tcp.h poll.h pthread.h pwd.h regex.h sched.h semaphore.h setjmp.h signal.h spawn.h stdarg.h stdatomic.h
		stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h sys/auxv.h sys/epoll.h sys/eventfd.h sys/file.h
		sys/inotify.h sys/ioctl.h sys/mman.h sys/param.h sys/prctl.h sys/random.h sys/resource.h sys/select.h
		sys/sendfile.h sys/socket.h sys/stat.h sys/syscall.h sys/time.h sys/timerfd.h sys/types.h sys/uio.h sys/un.h
		sys/utsname.h sys/wait.h syslog.h termios.h time.h ucontext.h unistd.h utime.h wchar.h wctype.h`))

	systemSymbols = words(strings.Fields(`CLOCK_MONOTONIC CLOCK_REALTIME MAP_ANONYMOUS MSG_NOSIGNAL O_CLOEXEC
		O_NONBLOCK accept4 access aligned_alloc asprintf backtrace basename clock_gettime dladdr dlopen epoll_create
		epoll_create1 eventfd fallocate fchmod fcntl fdatasync flock fork fseeko fstat fsync ftello ftruncate futimens
		fwrite_unlocked getaddrinfo getauxval getenv geteuid gethostname getifaddrs getline getnameinfo getopt
		getopt_long getpagesize getpid getpwuid_r getrandom getrlimit getrusage gettimeofday gmtime_r inet_ntop
		inet_pton ioctl isatty localtime_r lstat madvise memcpy memmem memmove memrchr memset mkdtemp mkstemp mmap
		nanosleep open pipe pipe2 poll popen posix_fadvise posix_fallocate posix_memalign ppoll pread pthread_create
		pwrite readlink realloc realpath sched_yield select sendfile setenv setlocale setrlimit sigaction signal
		snprintf socket socketpair stat strcasecmp strchr strdup strerror strerror_r strftime strncasecmp strndup
		strnlen strptime strsep strtok_r strtol strtoll strtoul strtoull symlink sysconf timegm uname unsetenv usleep
		utime utimes vasprintf vsnprintf`))
)

func (b *build) checkHeaders(_ *command, w words) {
	isUnknown := func(header string) bool { return !systemHeaders.has(header) }
	b.noteCheck(w.at(1), !slices.ContainsFunc(splitList(w.at(0)), isUnknown))
}

func (b *build) checkSymbol(_ *command, w words) {
	b.noteCheck(w.at(len(w)-1), systemSymbols.has(w.at(0)))
}

func (b *build) noteCheck(variable string, passes bool) {
	if _, defined := b.lookup(variable); defined {
		return
	}
	b.undecided[variable] = !passes
	if passes {
		b.cache[variable] = "1"
	}
}

// checkLibrary stands for the checks whose outcome is not known, and which name their variable last.
func (b *build) checkLibrary(_ *command, w words) { b.noteCheck(w.at(len(w)-1), false) }

// findFile stands for the searches for a library or a folder, which find nothing.
func (b *build) findFile(_ *command, w words) { b.noteCheck(w.at(0), false) }

// leaveUndecided notes what a branch, or a later one, sets or defines, when another machine may take another.
func (b *build) leaveUndecided(branch *command) {
	for c := branch; c != nil && b.work < maxWork; c = c.otherwise {
		b.work += commandWork
		for _, inner := range c.body {
			b.leaveUndecided(inner)
		}
		for i, argument := range c.arguments {
			word := strings.Trim(argument.Value, `"`)
			switch {
			case c.name == "set" && i == 0:
				b.undecided[word] = true
			case c.name == "target_compile_definitions" && (i == 0 || words{"PUBLIC", "PRIVATE", "INTERFACE"}.has(word)):
			case strings.HasPrefix(word, "-D"),
				strings.HasSuffix(c.name, "_compile_definitions") && !strings.Contains(word, "$"):
				name, _, _ := strings.Cut(strings.TrimPrefix(word, "-D"), "=")
				b.undecidedMacros = append(b.undecidedMacros, name)
			}
		}
	}
}

var (
	switchLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*cmakedefine(01)?[ \t]+(\w+)[ \t]*(\d*)`)
	valueLine  = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+("?)(?:@(\w+)@|\$\{(\w+)\})"?[ \t\r]*$`)
)

// configureFile notes the switches in the template of a header.
// The header is never written, so they count for the whole build.
func (b *build) configureFile(_ *command, w words) {
	file, found := b.FindFile(b.directory.folder(), w.at(0))
	if !found || !repo.HasExtension(w.at(1), ".h", ".hh", ".hpp", ".hxx") {
		return
	}
	text, _ := b.Read(file)
	b.work += len(text)
	for _, line := range switchLine.FindAllStringSubmatch(text, -1) {
		if name, value := line[2], line[3]; isTrue(b.get(name)) {
			b.switches = append(b.switches, strings.TrimSuffix(name+"="+value, "="))
		}
		if b.undecided[line[2]] {
			b.undecidedMacros = append(b.undecidedMacros, line[2])
		}
	}
	for _, line := range valueLine.FindAllStringSubmatch(text, -1) {
		name, quote, variable := line[1], line[2], line[3]+line[4]
		if value := quote + b.get(variable) + quote; value != "" {
			b.switches = append(b.switches, name+"="+value)
		}
		if b.undecided[variable] {
			b.undecidedMacros = append(b.undecidedMacros, name)
		}
	}
}
