package python

import (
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
	textwrap threading time timeit tomllib traceback types typing unicodedata unittest uuid warnings weakref
	zipfile zlib`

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
	typing: Any Callable Dict Iterable Iterator List Literal NamedTuple Optional Sequence
	typing: Set Tuple TypedDict TypeVar Union`

// importStatement matches an import, and its group is what that imports.
const importStatement = `(?m)^\s*(?:from \S+ )?import (\([^)]*|.*)`

// addImport imports a name of the standard library. Python stops at the first, so it also imports the other modules
// that the file uses and never binds.
func (f fault) addImport(name string) rule.Way {
	way := f.importFor(name, f.offsetOf(name))
	code := f.source.Code(literals)
	if way.IsEmpty() || strings.Contains(code, "import *") {
		return way
	}
	imports := strings.Join(plaintext.AllMatches(importStatement, code), " ")
	for _, module := range plaintext.AllMatches(`(?:^|[^\w.])(\w+)\.`, code) {
		if module == name || !slices.Contains(strings.Fields(standardModules), module) {
			continue
		}
		uses := f.source.InCode(f.source.Words(module, 0, len(code)), literals)
		mayBind := func(at int) bool { return !strings.HasPrefix(code[at:], module+".") && code[max(0, at-1)] != '.' }
		isImported := regexp.MustCompile(`\b` + module + `\b`).MatchString(imports)
		if len(uses) > 0 && !isImported && !slices.ContainsFunc(uses, mayBind) {
			way = way.And(f.importFor(module, uses[0]))
		}
	}
	return way
}

// importFor returns the way that imports the name at an offset, if it is the standard library's.
func (f fault) importFor(name string, at int) rule.Way {
	if at < 0 {
		return rule.Way{}
	}
	after := f.source.From(at + len(name))
	isModule := strings.HasPrefix(after, ".") && (slices.Contains(strings.Fields(standardModules), name) ||
		strings.Contains(f.message, "forget to import '"+name+"'"))
	// datetime is both a module and a class in that module.
	if name == "datetime" {
		isModule = regexp.MustCompile(`^\.(?:datetime|date|time|timedelta|timezone|UTC)\b`).MatchString(after)
	}
	const docstring = `[rRu]?(?:` + longString + "|" + rule.Quoted + ")"
	preamble := rule.Preamble{
		Comment: "#.*",
		First:   `#!.*|#.*coding[:=].*|` + docstring + `|from __future__ (?:[^(\n]*\([^)]*\)|.*)`,
		Import:  `(?:import|from) `,
	}
	if isModule {
		return f.source.AddImport("import "+name, preamble)
	}
	if modules := rule.ImportOf(name, standardNames); len(modules) > 0 {
		return f.source.AddImport("from "+modules[0]+" import "+name, preamble)
	}
	return rule.Way{}
}
