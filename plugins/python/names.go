package python

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"copsh/internal/copilot/rule"
	"copsh/internal/plaintext"
)

// standardModules leaves out the modules whose names are as likely to be variables, such as code and token.
const standardModules = `abc argparse ast asyncio base64 bisect calendar collections configparser contextlib copy csv
	ctypes dataclasses decimal difflib enum errno fnmatch fractions functools gc getpass glob gzip hashlib heapq hmac
	inspect io ipaddress itertools json logging math multiprocessing operator os pathlib pickle platform pprint queue
	random re secrets shlex shutil signal socket sqlite3 ssl statistics string struct subprocess sys tarfile tempfile
	textwrap threading time timeit tomllib traceback types typing unicodedata unittest uuid warnings weakref zipfile zlib`

// standardNames has the names that are usually imported from a standard module.
const standardNames = `
	abc: ABC abstractmethod
	collections: defaultdict Counter OrderedDict namedtuple deque
	contextlib: contextmanager
	dataclasses: dataclass asdict
	datetime: datetime timedelta
	decimal: Decimal
	enum: Enum IntEnum
	fractions: Fraction
	functools: reduce lru_cache wraps
	io: StringIO BytesIO
	pathlib: Path
	typing: Any Callable Dict Iterable Iterator List Literal NamedTuple Optional Sequence Set Tuple TypedDict TypeVar Union`

const builtinNames = `True False None abs all any bool dict enumerate filter float getattr hasattr input int isinstance
	len list map max min next open print range repr reversed round set sorted str sum super tuple type zip Exception
	ValueError TypeError KeyError RuntimeError`

// builtinAttributes returns the common methods of one of Python's own types.
func builtinAttributes(class string) []string {
	return strings.Fields(map[string]string{
		"str": "capitalize casefold center count encode endswith find format index isalnum isalpha isdigit islower " +
			"isspace isupper join ljust lower lstrip partition removeprefix removesuffix replace rfind rjust rsplit " +
			"rstrip split splitlines startswith strip title upper zfill",
		"list": "append clear copy count extend index insert pop remove reverse sort",
		"dict": "clear copy fromkeys get items keys pop popitem setdefault update values",
		"set":  "add clear copy difference discard intersection issubset issuperset pop remove union update",
	}[class])
}

// knownNames returns what could stand in the place of a name that Python has refused without a suggestion. They come
// from the text of the project, which is never run.
func (f fault) knownNames(name string) []string {
	switch f.kind {
	case "NameError":
		known := slices.DeleteFunc(f.namesInScope(), func(other string) bool { return other == name })
		return append(known, strings.Fields(builtinNames)...)
	case "TypeError":
		return f.parameters()
	}
	if module := plaintext.FirstMatch(`(?:^module|' from) '([\w.]+)'`, f.message); module != "" {
		return definedIn(f.findModule(module), `(?m)^(?:(?:async )?def |class )?(\w+) *[(:=]`)
	}
	class := plaintext.FirstMatch(`^(?:type object )?'(\w+)'`, f.message)
	const attribute = `(?m)(?:^[ \t]+(?:async )?def |\bself\.|^    )(\w+)(?:\(self|\(cls| *[:=][^=])`
	return append(definedIn(f.findDefinition("class "+class), attribute), builtinAttributes(class)...)
}

// definedIn returns the group of each match in the code of a file, which may be nil.
func definedIn(source *rule.Source, definition string) []string {
	if source == nil {
		return nil
	}
	return plaintext.AllMatches(definition, source.Code(literals))
}

// namesInScope returns the names that the fault's function uses up to the fault, and those that the file defines or
// imports outside any function.
func (f fault) namesInScope() []string {
	code := f.source.Code(literals)
	before := code[:f.source.End(f.line)]
	function := before[max(0, strings.LastIndex(before, "def ")):]
	imports := plaintext.AllMatches(`(?m)^(?:from \S+ )?import (\([^)]*|.*)`, code)
	used := plaintext.AllMatches(`(?:^|[^\w.])([A-Za-z_]\w*)`, function+" "+strings.Join(imports, " "))
	return append(used, definedIn(f.source, `(?m)^(?:(?:async )?def |class )?(\w+) *[(:=]`)...)
}

// parameters returns those of the function that a TypeError names, as in "Cart.add() got an unexpected keyword".
func (f fault) parameters() []string {
	path := strings.Split(plaintext.FirstMatch(`^([\w.<>]+)\(\)`, f.message), ".")
	function := "def " + path[len(path)-1]
	owner := function
	if len(path) > 1 && path[len(path)-2] != "<locals>" {
		owner = "class " + path[len(path)-2]
	}
	source := f.findDefinition(owner)
	if source == nil {
		return nil
	}
	code := source.Code(literals)
	code = code[source.Words(owner, 0, len(code))[0]:]
	start := strings.Index(code, function+"(")
	if start < 0 {
		return nil
	}
	return plaintext.AllMatches(`[(,]\s*(\w+)`, code[start:endOfStatement(code, start)])
}

// findDefinition returns the fault's own file if it has a definition such as "class Cart", or else the only file of the
// project that has, or nil.
func (f fault) findDefinition(heading string) *rule.Source {
	definition := regexp.MustCompile(`\b` + regexp.QuoteMeta(heading) + `[(:]`)
	defines := func(s *rule.Source) bool {
		return strings.Contains(s.Text(), heading) && definition.MatchString(s.Text())
	}
	if defines(f.source) {
		return f.source
	}
	return f.sources.Only(func(path string) bool { return filepath.Ext(path) == ".py" }, defines)
}

// findModule returns the project's file for a module such as shop.cart, or nil.
func (f fault) findModule(module string) *rule.Source {
	stem := "/" + strings.ReplaceAll(module, ".", "/")
	isModule := func(path string) bool {
		return strings.HasSuffix(path, stem+".py") || strings.HasSuffix(path, stem+"/__init__.py")
	}
	return f.sources.Only(isModule, rule.AnySource)
}
