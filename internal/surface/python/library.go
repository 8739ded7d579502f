package python

import (
	"strings"

	"pkgdiff/internal/lex/py"
	"pkgdiff/internal/surface"
)

// library outlines the standard types, one to a line: `Name[parameters] < bases : members`.
// A parameter is covariant, unless it is marked "=" for invariant or "-" for contravariant. A "?" before the name marks a protocol.
// A member is a name, or a method of no arguments with its result in brackets. "..." says that the list is not whole.
// A number counts as an heir of the wider numbers, since checkers take it for one.
const library = `
? Iterable[T] : __iter__(Iterator[T])
? Iterator[T] < Iterable[T] : __next__(T)
? Reversible[T] < Iterable[T] : __reversed__(Iterator[T])
? Sized : __len__(int)
? Container[T] : __contains__
? Collection[T] < Iterable[T], Sized, Container[T]
? Hashable : __hash__(int)
? Awaitable[T] : __await__(Generator[Any, Any, T])
? AsyncIterable[T] : __aiter__(AsyncIterator[T])
? AsyncIterator[T] < AsyncIterable[T] : __anext__
? ContextManager[T] : __enter__(T)
? AsyncContextManager[T] : __aenter__
? SupportsIndex : __index__(int)
? SupportsInt : __int__(int)
? SupportsFloat : __float__(float)
? os.PathLike[T] : __fspath__(T)
? Generator[T, -S, R] < Iterator[T] : send, throw, close
? AsyncGenerator[T, -S] < AsyncIterator[T] : asend, athrow, aclose
Coroutine[Y, -S, T] < Awaitable[T] : send, throw, close
asyncio.Future[=T] < Awaitable[T] : ...
asyncio.Task[T] < asyncio.Future[T]
Sequence[T] < Collection[T], Reversible[T] : __getitem__, index, count
MutableSequence[=T] < Sequence[T] : __setitem__, __delitem__, __iadd__, append, clear, extend, insert, pop, remove, reverse
list[=T] < MutableSequence[T] : copy, sort, __add__, __mul__, __lt__, __le__, __gt__, __ge__
deque[=T] < MutableSequence[T] : ...
tuple[T] < Sequence[T] : __add__, __mul__, __lt__, __le__, __gt__, __ge__
NamedTuple < tuple[NamedTuple.item] : ...
range < Sequence[int] : start, stop, step
str < Sequence[str] : __add__, __mul__, __mod__, __lt__, __le__, __gt__, __ge__, ` + textMethods + `, casefold, encode, format, format_map, isdecimal, isidentifier, isnumeric, isprintable
bytes < Sequence[int] : __add__, __mul__, __mod__, __lt__, __le__, __gt__, __ge__, __buffer__, __bytes__, ` + textMethods + `, decode, fromhex, hex
bytearray < MutableSequence[int], bytes
memoryview < Sequence[int], bytes : ...
AbstractSet[T] < Collection[T] : isdisjoint, __and__, __or__, __sub__, __xor__, __lt__, __le__, __gt__, __ge__
MutableSet[=T] < AbstractSet[T] : add, clear, discard, pop, remove
frozenset[T] < AbstractSet[T] : copy, difference, intersection, issubset, issuperset, symmetric_difference, union
set[=T] < MutableSet[T] : copy, difference, difference_update, intersection, intersection_update, issubset, issuperset, symmetric_difference, symmetric_difference_update, union, update
KeysView[T] < AbstractSet[T]
ValuesView[T] < Collection[T]
ItemsView[K, V] < AbstractSet[tuple[K, V]]
Mapping[=K, V] < Collection[K] : __getitem__, get, items, keys, values
MutableMapping[=K, =V] < Mapping[K, V] : __setitem__, __delitem__, clear, pop, popitem, setdefault, update
dict[=K, =V] < MutableMapping[K, V], Reversible[K] : copy, fromkeys, __or__, __ior__
defaultdict[=K, =V] < dict[K, V] : default_factory
OrderedDict[=K, =V] < dict[K, V] : move_to_end
Counter[=T] < dict[T, int] : ...
complex : real, imag, conjugate, __abs__, __add__, __bool__, __complex__, __mul__, __neg__, __pos__, __pow__, __sub__, __truediv__
float < complex, SupportsInt, SupportsFloat : as_integer_ratio, hex, is_integer, __floordiv__, __mod__, __round__, __lt__, __le__, __gt__, __ge__
int < float, SupportsIndex : bit_count, bit_length, denominator, numerator, to_bytes, __and__, __invert__, __lshift__, __or__, __rshift__, __xor__
bool < int
type[T] : ...
Pattern[=T] : ...
Match[=T] : ...
IO[=T] < Iterator[T], ContextManager[Any] : ...
TextIO < IO[str]
BinaryIO < IO[bytes]
io.StringIO < TextIO
io.BytesIO < BinaryIO
pathlib.PurePath < os.PathLike[str] : ...
pathlib.Path < pathlib.PurePath
datetime.date : ...
datetime.datetime < datetime.date
datetime.time : ...
datetime.timedelta : ...
decimal.Decimal < SupportsInt, SupportsFloat : ...
uuid.UUID < SupportsInt : ...
enum.Enum : name, value
enum.Flag < enum.Enum : ...
enum.IntEnum < enum.Enum, int
enum.IntFlag < enum.Flag, int
enum.StrEnum < enum.Enum, str
BaseException : args, add_note, with_traceback
OSError < Exception : errno, filename, strerror
`

const textMethods = "capitalize, center, endswith, expandtabs, find, isalnum, isalpha, isascii, isdigit, islower, isspace, istitle, isupper, " +
	"join, ljust, lower, lstrip, maketrans, partition, removeprefix, removesuffix, replace, rfind, rindex, rjust, rpartition, rsplit, " +
	"rstrip, split, splitlines, startswith, strip, swapcase, title, translate, upper, zfill"

// exceptions lists, on each line, a base and then its heirs.
const exceptions = `BaseException Exception KeyboardInterrupt SystemExit
Exception ValueError TypeError LookupError RuntimeError AttributeError ImportError ArithmeticError AssertionError SyntaxError Warning EOFError
LookupError KeyError IndexError
ValueError UnicodeError
OSError IOError ConnectionError TimeoutError FileNotFoundError PermissionError
RuntimeError NotImplementedError RecursionError
Warning UserWarning DeprecationWarning FutureWarning RuntimeWarning PendingDeprecationWarning`

func declareLibrary(l *surface.Language) {
	for line := range strings.Lines(strings.TrimSpace(library)) {
		l.Declare(builtIn(line))
	}
	for line := range strings.Lines(exceptions) {
		names := strings.Fields(line)
		for _, heir := range names[1:] {
			l.Declare(builtIn(heir + " < " + names[0]))
		}
	}
}

// builtIn reads one line of the library.
func builtIn(line string) *surface.Symbol {
	shape := &surface.Shape{}
	decl := &surface.Symbol{Kind: surface.Class, Type: &surface.Type{Op: surface.Object, Shape: shape}}
	line, isProtocol := strings.CutPrefix(line, "? ")
	if isProtocol {
		decl.Kind = surface.Interface
	}
	lexed, _ := py.Lex(line)
	header, members := cut(lexed.Lines[0].Tokens, ":")
	header, bases := cut(header, "<")
	name, _, parameters := py.Call(header)
	decl.Name = name
	marks := map[string]surface.Flags{"=": surface.Covariant | surface.Contravariant, "-": surface.Contravariant}
	for _, t := range parameters {
		parameter := &surface.Symbol{Name: t[len(t)-1].Text, Kind: surface.TypeParameter, Flags: surface.Covariant}
		if len(t) > 1 {
			parameter.Flags = marks[t[0].Text]
		}
		decl.TypeParameters = append(decl.TypeParameters, parameter)
	}
	for _, base := range bases.Split(",") {
		shape.Bases = append(shape.Bases, libraryType(decl, base))
	}
	for _, t := range members.Split(",") {
		if t[0].Text == "..." {
			decl.Flags |= surface.Open
			continue
		}
		name, _, result := py.Call(t)
		member := &surface.Symbol{Name: name, Kind: surface.Method, Value: surface.Named(surface.External, decl.Name+"."+name)}
		if len(result) > 0 {
			member.Value = surface.Callable(&surface.Signature{Result: libraryType(decl, result[0])})
		}
		shape.Members = append(shape.Members, member)
	}
	return decl
}

func libraryType(owner *surface.Symbol, t py.Tokens) *surface.Type {
	name, _, args := py.Call(t)
	for _, parameter := range owner.TypeParameters {
		if parameter.Name == name {
			return &surface.Type{Op: surface.Ref, Decl: parameter}
		}
	}
	named := surface.Named(surface.External, name)
	for _, arg := range args {
		named.Args = append(named.Args, libraryType(owner, arg))
	}
	switch {
	case isPrimitive(name):
		named.Op = surface.Primitive
	case name == "Any":
		named.Op = surface.Any
	case name == "tuple" && len(args) > 1:
		named.Op = surface.Tuple
	}
	return named
}
