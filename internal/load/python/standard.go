package python

import (
	_ "embed"
	"strconv"
	"strings"
)

//go:embed standard.txt
var standardText string

// library knows every top-level standard module, and the submodules and names that some Python lacks.
type library struct{ modules, names map[string]pythons }

func readLibrary() library {
	l := library{map[string]pythons{}, map[string]pythons{}}
	from := func(text string, otherwise pythons) pythons {
		minor, err := strconv.Atoi(strings.TrimPrefix(text, "3."))
		if err != nil {
			return otherwise
		}
		return since(minor)
	}
	for line := range strings.Lines(standardText) {
		if line[0] == '#' {
			continue
		}
		row := strings.Fields(line)
		has := from(row[1], everyPython) &^ from(row[2], 0)
		for _, name := range row[3:] {
			if row[0] == "." {
				l.modules[name] = has
			} else {
				l.names[row[0]+"."+name] = has
			}
		}
	}
	l.modules["__main__"] = everyPython
	return l
}

// isStandard is true of a dotted name whose top is a standard module of some allowed Python, or of a later one.
func (l library) isStandard(name string, allowed pythons) bool {
	has := l.modules[topOf(name)]
	return has&allowed != 0 || has&since(0) != 0
}

// lacking finds the part of a dotted name that is newest, or gone, among some versions. It also gives those that have it.
func (l library) lacking(name string, among pythons) (part string, has pythons) {
	has = everyPython
	for prefix := range prefixes(name) {
		if one, known := l.modules[prefix]; known && among&has&^one != 0 {
			part, has = prefix, has&one
		} else if one, isName := l.names[prefix]; !known && isName && among&has&^one != 0 {
			part, has = prefix, has&one
		}
	}
	return part, has
}

// isGenericSince39 is true of the standard classes that took no subscript before Python 3.9.
func isGenericSince39(name string) bool {
	switch name {
	case "list", "dict", "set", "frozenset", "tuple", "type", "enumerate",
		"collections.deque", "collections.defaultdict", "collections.OrderedDict", "collections.Counter", "collections.ChainMap",
		"contextlib.AbstractContextManager", "contextlib.AbstractAsyncContextManager", "re.Pattern", "re.Match", "os.PathLike", "os.DirEntry",
		"queue.Queue", "queue.LifoQueue", "queue.PriorityQueue", "queue.SimpleQueue", "asyncio.Future", "asyncio.Task", "asyncio.Queue",
		"concurrent.futures.Future", "subprocess.Popen", "subprocess.CompletedProcess", "functools.partial", "functools.cached_property",
		"weakref.ref", "weakref.WeakSet", "weakref.WeakKeyDictionary", "weakref.WeakValueDictionary", "types.MappingProxyType", "dataclasses.Field":
		return true
	}
	return strings.HasPrefix(name, "collections.abc.")
}

func isBuiltinType(name string) bool {
	switch name {
	case "None", "int", "str", "bytes", "float", "bool", "complex", "bytearray", "object", "list", "dict", "set", "frozenset", "tuple", "type":
		return true
	}
	return false
}

const builtinNames = ` abs aiter all anext any ascii bin breakpoint callable chr classmethod compile copyright credits delattr dir divmod
 enumerate eval exec exit filter format getattr globals hasattr hash help hex id input isinstance issubclass iter len license locals map max
 memoryview min next oct open ord pow print property quit range repr reversed round setattr slice sorted staticmethod sum super vars zip
 True False Ellipsis NotImplemented BaseException BaseExceptionGroup Exception ExceptionGroup GeneratorExit KeyboardInterrupt
 StopAsyncIteration StopIteration SystemExit Warning _ __debug__ __import__ __build_class__ __module__ __qualname__ `

// isBuiltin takes any name that is spelled like an exception or a warning for one.
func isBuiltin(name string) bool {
	return isBuiltinType(name) || isModuleAttribute(name) || strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Warning") ||
		strings.Contains(builtinNames, " "+name+" ") || strings.Contains(builtinNames, " "+name+"\n")
}

// StandardModules gives the top-level modules that some Python 3 comes with.
func StandardModules() map[string]bool {
	names := map[string]bool{}
	for name, has := range readLibrary().modules {
		names[name] = has&since(0) != 0
	}
	return names
}
