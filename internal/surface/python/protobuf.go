package python

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"

	"pkgdiff/internal/lex/py"
)

// The protocol buffer compiler writes a module that builds its classes from one serialized descriptor.
// This file writes the stub that such a module lacks, and reads that in its place.

const maxMessageNesting = 64

// readDescriptor declares the messages and enums of a module that the compiler wrote.
func (m *module) readDescriptor() {
	d := m.byName["DESCRIPTOR"]
	if d == nil {
		return
	}
	at := slices.IndexFunc(d.value, func(t py.Token) bool { return t.Text == "AddSerializedFile" || t.Text == "serialized_pb" })
	if at < 0 {
		return
	}
	file := &descriptorpb.FileDescriptorProto{}
	data, err := firstBytes(d.value[at:])
	if err == nil {
		err = proto.UnmarshalOptions{RecursionLimit: maxMessageNesting}.Unmarshal(data, file)
	}
	if m.dynamic = err != nil; m.dynamic {
		return
	}
	w := &stubWriter{prefix: strings.TrimSuffix("."+file.GetPackage(), ".") + "."}
	w.file(file)
	lexed, _ := py.Lex(w.text.String())
	for _, line := range lexed.Lines {
		for i := range line.Tokens {
			line.Tokens[i].Line = d.place.Line
		}
	}
	statements, _ := py.Parse(lexed.Lines)
	m.collect(statements, false)
}

// firstBytes decodes the first run of literals among some tokens.
func firstBytes(t py.Tokens) (data []byte, err error) {
	start := slices.IndexFunc(t, func(token py.Token) bool { return token.Kind == py.String })
	if start < 0 {
		return nil, strconv.ErrSyntax
	}
	for i := start; t.At(i).Kind == py.String; i++ {
		for text := t[i].Value(); text != ""; {
			// Python lets either quote be escaped within the other.
			var quote byte
			if strings.HasPrefix(text, `\'`) || strings.HasPrefix(text, `\"`) {
				quote = text[1]
			}
			var value rune
			if value, _, text, err = strconv.UnquoteChar(text, quote); err != nil {
				return nil, err
			}
			data = append(data, byte(value))
		}
	}
	return data, nil
}

type stubWriter struct {
	text  strings.Builder
	depth int
	// prefix starts the full name of each message of the file's own package.
	prefix string
}

func (w *stubWriter) line(format string, args ...any) {
	fmt.Fprintf(&w.text, strings.Repeat(" ", w.depth)+format+"\n", args...)
}

func (w *stubWriter) file(file *descriptorpb.FileDescriptorProto) {
	w.line("from enum import Enum as _Enum")
	w.line("from google.protobuf.message import Message as _Message")
	w.types(file.GetEnumType(), file.GetMessageType())
	for _, extension := range file.GetExtension() {
		if canBeWritten(extension.GetName()) {
			w.line("%s = ...", extension.GetName())
		}
	}
}

func (w *stubWriter) types(enums []*descriptorpb.EnumDescriptorProto, messages []*descriptorpb.DescriptorProto) {
	for _, enum := range enums {
		w.class(enum.GetName(), "_Enum", func() { w.values(enum) })
		// The values are also constants beside their enum.
		w.values(enum)
	}
	for _, message := range messages {
		if !message.GetOptions().GetMapEntry() {
			w.class(message.GetName(), "_Message", func() { w.message(message) })
		}
	}
}

func (w *stubWriter) class(name, base string, body func()) {
	if canBeWritten(name) {
		w.line("class %s(%s):", name, base)
		w.depth++
		w.line("pass")
		body()
		w.depth--
	}
}

func (w *stubWriter) values(enum *descriptorpb.EnumDescriptorProto) {
	for _, value := range enum.GetValue() {
		if canBeWritten(value.GetName()) {
			w.line("%s = %d", value.GetName(), value.GetNumber())
		}
	}
}

func (w *stubWriter) message(message *descriptorpb.DescriptorProto) {
	w.types(message.GetEnumType(), message.GetNestedType())
	entries := map[string][]*descriptorpb.FieldDescriptorProto{}
	for _, nested := range message.GetNestedType() {
		if nested.GetOptions().GetMapEntry() {
			entries[nested.GetName()] = nested.GetField()
		}
	}
	var parameters strings.Builder
	for _, field := range message.GetField() {
		if !canBeWritten(field.GetName()) {
			continue
		}
		annotation := w.typeName(field)
		if entry := entries[lastPart(field.GetTypeName())]; len(entry) == 2 {
			annotation = fmt.Sprintf("dict[%s, %s]", w.typeName(entry[0]), w.typeName(entry[1]))
		} else if field.GetLabel() == descriptorpb.FieldDescriptorProto_LABEL_REPEATED {
			annotation = "list[" + annotation + "]"
		}
		w.line("%s: %s", field.GetName(), annotation)
		fmt.Fprintf(&parameters, ", %s = ...", field.GetName())
	}
	w.line("def __init__(_, *%s): ...", parameters.String())
}

func (w *stubWriter) typeName(field *descriptorpb.FieldDescriptorProto) string {
	switch field.GetType() {
	case descriptorpb.FieldDescriptorProto_TYPE_STRING:
		return "str"
	case descriptorpb.FieldDescriptorProto_TYPE_BYTES:
		return "bytes"
	case descriptorpb.FieldDescriptorProto_TYPE_BOOL:
		return "bool"
	case descriptorpb.FieldDescriptorProto_TYPE_DOUBLE, descriptorpb.FieldDescriptorProto_TYPE_FLOAT:
		return "float"
	case descriptorpb.FieldDescriptorProto_TYPE_MESSAGE, descriptorpb.FieldDescriptorProto_TYPE_GROUP:
		name := strings.TrimPrefix(strings.TrimPrefix(field.GetTypeName(), w.prefix), ".")
		if slices.ContainsFunc(strings.Split(name, "."), func(part string) bool { return !canBeWritten(part) }) {
			return "_Message"
		}
		return name
	default:
		return "int"
	}
}

// canBeWritten is false of a name that Python code can reach only through getattr.
func canBeWritten(name string) bool {
	isSoftKeyword := name == "type" || name == "match" || name == "case" || name == "lazy"
	return py.IsIdentifier(name) && (isSoftKeyword || !py.IsKeyword(name))
}
