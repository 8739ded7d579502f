// Package cache keeps downloaded artifacts and metadata. Many processes may share it:
// an entry appears by a rename or not at all, and is checked whenever it is read.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// DefaultLimit is the size beyond which the least recently used entries go.
const DefaultLimit = 2 << 30

const (
	// format is the folder of this layout. Another layout gets another folder.
	format        = "v1"
	artifacts     = "artifacts"
	metadata      = "metadata"
	labelSuffix   = ".json"
	partialPrefix = "partial-"
)

// Cache is a folder. With an empty Dir it holds nothing and refuses every write.
type Cache struct {
	Dir   string
	Limit int64
}

// Key names an entry by all that identifies it, the registry included.
func Key(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:20])
}

func (c *Cache) path(kind, key string) string {
	if c.Dir == "" {
		return ""
	}
	return filepath.Join(c.Dir, format, kind, key)
}

// Document is a cached answer, with what a conditional request needs.
type Document struct {
	URL          string `json:"url"`
	ContentType  string `json:"content_type,omitempty"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	// Missing records a 404, so that an offline run picks the same index.
	Missing bool   `json:"missing,omitempty"`
	Sum     string `json:"sum"`
	Body    []byte `json:"-"`
	// Refused is the status of an answer that withheld the document, for the same reason.
	Refused int `json:"refused,omitempty"`
	// Framing is known only of an answer that has just come.
	Framing Framing `json:"-"`
}

// Framing is how an answer showed where it ends.
type Framing int

// An answer gives its length, or marks the end of its stream, or only closes its connection.
const (
	Measured Framing = iota
	Streamed
	Unframed
)

// Header returns an entry without its body, which is not checked, or nil.
func (c *Cache) Header(key string) *Document {
	file, err := os.Open(c.path(metadata, key))
	if err != nil {
		return nil
	}
	defer file.Close()
	document := &Document{}
	if json.NewDecoder(file).Decode(document) != nil {
		return nil
	}
	return document
}

func bodySum(body []byte) string {
	sum := sha256.Sum256(body)
	return hex.EncodeToString(sum[:])
}

// Document returns a sound entry, or nil.
func (c *Cache) Document(key string) *Document {
	data, err := os.ReadFile(c.path(metadata, key))
	header, body, _ := bytes.Cut(data, []byte("\n"))
	document := &Document{Body: body}
	if err != nil || json.Unmarshal(header, document) != nil || document.Sum != bodySum(body) {
		return nil
	}
	touch(c.path(metadata, key))
	return document
}

// PutDocument stores an entry as a line of JSON, followed by the body.
func (c *Cache) PutDocument(key string, document Document) error {
	document.Sum = bodySum(document.Body)
	header, err := json.Marshal(document)
	if err != nil {
		return err
	}
	return c.write(c.path(metadata, key), append(header, '\n'), document.Body)
}

// Label says what a cached artifact is.
type Label struct {
	Name     string `json:"name"`
	Registry string `json:"registry"`
	Digest   string `json:"digest"`
}

// Artifact opens an entry, which the caller checks against the label's digest.
func (c *Cache) Artifact(key string) (*os.File, Label, error) {
	path := c.path(artifacts, key)
	label, err := readLabel(path)
	if err != nil {
		return nil, label, err
	}
	touch(path)
	file, err := os.Open(path)
	return file, label, err
}

func readLabel(artifact string) (label Label, err error) {
	data, err := os.ReadFile(artifact + labelSuffix)
	if err == nil {
		err = json.Unmarshal(data, &label)
	}
	return label, err
}

// Begin opens a file to download into. It becomes an entry with Commit, or goes with Abandon.
func (c *Cache) Begin() (*os.File, error) { return c.partial(c.path(artifacts, "")) }

// Commit closes a download and makes it the entry of a key.
func (c *Cache) Commit(file *os.File, key string, label Label) error {
	data, err := json.Marshal(label)
	if err == nil {
		err = c.write(c.path(artifacts, key)+labelSuffix, data)
	}
	return finish(file, c.path(artifacts, key), err)
}

// Abandon removes a download.
func Abandon(file *os.File) {
	_ = file.Close()
	_ = os.Remove(file.Name())
}

// Evict removes an artifact that turned out to be unusable.
func (c *Cache) Evict(key string) {
	if path := c.path(artifacts, key); path != "" {
		_ = remove(path)
	}
}

func (c *Cache) partial(folder string) (*os.File, error) {
	if c.Dir == "" {
		return nil, errors.New("there is no cache folder; set PKGDIFF_CACHE_DIR")
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(folder, partialPrefix)
}

func (c *Cache) write(path string, parts ...[]byte) error {
	file, err := c.partial(filepath.Dir(path))
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err == nil {
			_, err = file.Write(part)
		}
	}
	return finish(file, path, err)
}

func finish(file *os.File, path string, err error) error {
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// touch records a use. It fails harmlessly in a read-only cache.
func touch(path string) { _ = os.Chtimes(path, time.Time{}, time.Now()) }
