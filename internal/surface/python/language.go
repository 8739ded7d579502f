package python

import (
	"strings"

	"pkgdiff/internal/surface"
)

// hierarchy lists, on each line, a built-in type and then those that may stand in for it.
const hierarchy = `complex float
float int
int bool
SupportsIndex int
SupportsInt float
SupportsFloat float
Iterable Collection Iterator
Iterator Generator
Sized Collection
Container Collection
Collection Sequence Mapping AbstractSet
Sequence MutableSequence tuple str bytes range
MutableSequence list deque bytearray
Mapping MutableMapping
MutableMapping dict
dict defaultdict OrderedDict Counter
AbstractSet set frozenset
Awaitable Coroutine asyncio.Future
AsyncIterable AsyncIterator
AsyncIterator AsyncGenerator
os.PathLike pathlib.PurePath
pathlib.PurePath pathlib.Path
datetime.date datetime.datetime
IO TextIO BinaryIO
enum.Enum enum.IntEnum enum.StrEnum enum.Flag
enum.Flag enum.IntFlag
str enum.StrEnum
int enum.IntEnum enum.IntFlag
tuple NamedTuple
BaseException Exception KeyboardInterrupt SystemExit
Exception ValueError TypeError LookupError OSError RuntimeError AttributeError ImportError ArithmeticError AssertionError SyntaxError Warning EOFError
LookupError KeyError IndexError
ValueError UnicodeError
OSError IOError ConnectionError TimeoutError FileNotFoundError PermissionError
RuntimeError NotImplementedError RecursionError
Warning UserWarning DeprecationWarning FutureWarning RuntimeWarning PendingDeprecationWarning
type
datetime.timedelta
Pattern
ContextManager
AsyncContextManager`

func language() *surface.Language {
	supertypes := map[string][]string{}
	for line := range strings.Lines(hierarchy) {
		names := strings.Fields(line)
		supertypes[names[0]] = append([]string{}, supertypes[names[0]]...)
		for _, name := range names[1:] {
			supertypes[name] = append(supertypes[name], names[0])
		}
	}
	return &surface.Language{
		Supertypes: supertypes,
		Inherited: map[string][]string{
			"": strings.Fields(`__repr__ __str__ __eq__ __ne__ __hash__ __format__ __dir__ __del__ __reduce__ __reduce_ex__ __getstate__ __setstate__
				__setattr__ __delattr__ __getattribute__ __init_subclass__ __class_getitem__ __post_init__ __sizeof__ __copy__ __deepcopy__ __getnewargs__
				__unicode__ __nonzero__`),
			"Collection":      {"__len__", "__iter__", "__contains__"},
			"Mapping":         {"__getitem__", "get", "keys", "values", "items"},
			"MutableMapping":  {"__setitem__", "__delitem__", "pop", "popitem", "clear", "update", "setdefault"},
			"dict":            {"copy", "fromkeys", "__or__", "__ior__"},
			"Sequence":        {"__getitem__", "__reversed__", "index", "count"},
			"MutableSequence": {"__setitem__", "__delitem__", "append", "extend", "insert", "pop", "remove", "reverse", "clear"},
			"str": strings.Fields(`capitalize casefold center encode endswith expandtabs find format format_map join ljust lower lstrip partition removeprefix
				removesuffix replace rjust rpartition rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill __add__ __mul__ __mod__`),
			"BaseException": {"args", "with_traceback"},
			"enum.Enum":     {"name", "value"},
		},
		Variances: map[string][]surface.Direction{
			"Generator": {surface.Out, surface.In}, "AsyncGenerator": {surface.Out, surface.In}, "Coroutine": {surface.Out, surface.In},
		},
		Protocols: []string{"Iterable", "AsyncIterable", "Awaitable", "os.PathLike"},
		Nothing:   []string{"None"}, Void: "None", AnyObject: "object", TupleLists: map[string]string{"tuple": "tuple"},
		Error: "BaseException", Nominal: true, CatchAll: "__getattr__", Stars: true, Brackets: "[]", Arrow: " -> ",
	}
}
