package rule

// The rules for a public surface.
var (
	Removed = &Rule{
		"removed", api, breaking,
		"A name, member, parameter or enum value that programs use is gone.",
		"function parse(text: string): number", "", `parse("1")`,
	}
	Renamed = &Rule{
		"renamed", api, breaking,
		"A name is gone, and a new one of the same shape took its place.",
		"interface GuestArgs { cpus: number }", "interface ComputeArgs { cpus: number }", "let guest: GuestArgs",
	}
	EntryPointRemoved = &Rule{
		"entry-point-removed", api, breaking,
		"A module that programs import can no longer be imported.",
		`"exports": {"./util": "./util.js"}`, `"exports": {}`, `import "sdk/util"`,
	}
	KindChanged = &Rule{
		"kind-changed", api, breaking,
		"A name is now another kind of thing, and is used in another way.",
		"def size(self)", "@property def size(self)", "box.size()",
	}
	InputRequired = &Rule{
		"input-required", api, breaking,
		"Callers must now give something that they could leave out.",
		"interface AppArgs { name: string }", "interface AppArgs { name: string; region: string }", `new App({ name: "a" })`,
	}
	OutputOptional = &Rule{
		"output-optional", api, breaking,
		"A value that was always there may now be missing.",
		"interface Result { name: string }", "interface Result { name?: string }", "result.name.length",
	}
	InputNarrowed = &Rule{
		"input-narrowed", api, breaking,
		"An input refuses values that it took.",
		"function list(order: string): void", `function list(order: "asc" | "desc"): void`, "list(text)",
	}
	OutputWidened = &Rule{
		"output-widened", api, breaking,
		"An output may hold values that programs were not written for.",
		"function find(): string", "function find(): string | undefined", "find().length",
	}
	TypeChanged = &Rule{
		"type-changed", api, breaking,
		"The new type neither includes the old one nor is part of it.",
		"port: string", "port: number", `connect({ port: "80" })`,
	}
	TypeParametersChanged = &Rule{
		"type-parameters-changed", api, breaking,
		"Type arguments that programs write no longer fit.",
		"interface Box<T>", "interface Box<T, U>", "let box: Box<string>",
	}
	ParameterMoved = &Rule{
		"parameter-moved", api, breaking,
		"An argument reaches another parameter, or can no longer be passed in the same way.",
		"def get(url, timeout=1)", `def get(url, proxy="", timeout=1)`, `get("u", 5)`,
	}
	OverloadRemoved = &Rule{
		"overload-removed", api, breaking,
		"No signature takes the calls that this one took.",
		"function read(fd: number): string", "", "read(3)",
	}
	AccessNarrowed = &Rule{
		"access-narrowed", api, breaking,
		"A member became read-only or protected, or a class abstract or final.",
		"timeout: number", "readonly timeout: number", "client.timeout = 5",
	}
	BaseRemoved = &Rule{
		"base-removed", api, breaking,
		"A class no longer extends a class that programs test or catch it as.",
		"class Timeout(OSError)", "class Timeout(Exception)", "except OSError:",
	}
	AbstractAdded = &Rule{
		"abstract-added", api, breaking,
		"Subclasses must now implement one more member.",
		"abstract class Store {}", "abstract class Store { abstract close(): void }", "class Disk extends Store {}",
	}
	DefaultChanged = &Rule{
		"default-changed", api, risky,
		"Callers that leave the value out get other behaviour.",
		"def get(timeout=5)", "def get(timeout=30)", "get()",
	}
	ValueChanged = &Rule{
		"value-changed", api, risky,
		"A constant or an enum member stands for another value.",
		"enum Level { High = 1 }", "enum Level { High = 2 }", "stored === Level.High",
	}
	TypeUndecided = &Rule{
		"type-undecided", api, risky,
		"The type changed in a way that cannot be compared without other packages or a compiler.",
		"body: http.Body", "body: stream.Readable", "send({ body })",
	}
	ReplacesResource = &Rule{
		"replaces-resource", api, risky,
		"An update to this input now deletes the resource and makes a new one.",
		`"size": {}`, `"size": {"replaceOnChanges": true}`, "pulumi up",
	}
	SecretChanged = &Rule{
		"secret-changed", api, risky,
		"A value is now stored and shown in another way.",
		`"token": {"secret": true}`, `"token": {}`, "pulumi stack output",
	}
	AliasRemoved = &Rule{
		"alias-removed", api, risky,
		"Stacks that still hold the resource under its old type would replace it.",
		`"aliases": [{"type": "sdk:index:Old"}]`, `"aliases": []`, "pulumi up",
	}
	Unlisted = &Rule{
		"unlisted", api, breaking,
		"A name still exists, and a star import no longer gives it.",
		`__all__ = ["run", "stop"]`, `__all__ = ["run"]`, "from sdk import *",
	}
	UseBroken = &Rule{
		"use-broken", api, breaking,
		"A line of your code fits the old packages and not the new ones, and no one change explains it. Only --used-by finds this.",
		"@types/sdk: parse(text, { ids })", "sdk's own types: parse(text)", `parse("a", { ids: true })`,
	}
	Added = &Rule{
		"added", api, additive,
		"There is a new name, member, parameter or overload.",
		"", "function retry(): void", "",
	}
	Relaxed = &Rule{
		"relaxed", api, additive,
		"An input takes more than it did, or an output promises more.",
		"function get(url: string): void", "function get(url: string | URL): void", "",
	}
	Deprecated = &Rule{
		"deprecated", api, info,
		"A name still works, and is marked for removal.",
		"function old(): void", "/** @deprecated */ function old(): void", "",
	}
	NotInspected = &Rule{
		"not-inspected", api, info,
		"Part of the package has no declarations to read, such as a compiled module with no stub.",
		"", "sdk/_core.so", "",
	}
)

var surfaceRules = []*Rule{
	Removed, Renamed, EntryPointRemoved, KindChanged, InputRequired,
	OutputOptional, InputNarrowed, OutputWidened, TypeChanged, TypeParametersChanged,
	ParameterMoved, OverloadRemoved, AccessNarrowed, BaseRemoved, AbstractAdded,
	DefaultChanged, ValueChanged, TypeUndecided, ReplacesResource, SecretChanged,
	AliasRemoved, Unlisted, UseBroken, Added, Relaxed, Deprecated,
	NotInspected,
}

// MoreExact is the message of an output that only promises more, which is no news in a changelog.
const MoreExact = "is more exact"
