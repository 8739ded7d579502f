// Package digest reads, computes and checks the hashes that registries and lockfiles give.
package digest

import (
	"bytes"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"io"
	"slices"
	"strings"
)

// Digest is "sha512-BASE64", as npm writes it, or "sha256:HEX", as Python's tools do. The empty one is no digest.
type Digest string

// algorithms is ordered from the weakest.
var algorithms = []string{"md5", "sha1", "sha224", "sha256", "sha384", "sha512"}

// NewHash returns the hash of a name, or nil.
func NewHash(algorithm string) hash.Hash {
	at := slices.Index(algorithms, algorithm)
	if at < 0 {
		return nil
	}
	return []func() hash.Hash{md5.New, sha1.New, sha256.New224, sha256.New, sha512.New384, sha512.New}[at]()
}

// Strongest picks the best of several digests, and passes over unknown algorithms.
func Strongest(candidates ...string) Digest {
	var best Digest
	for _, text := range candidates {
		text, _, _ = strings.Cut(text, "?")
		if d := Digest(text); slices.Index(algorithms, d.Algorithm()) > slices.Index(algorithms, best.Algorithm()) {
			best = d
		}
	}
	return best
}

// Algorithm is the name of the digest's hash.
func (d Digest) Algorithm() string {
	return strings.ToLower(string(d[:max(strings.IndexAny(string(d), "-:"), 0)]))
}

func (d Digest) isHex() bool { return strings.Contains(string(d), ":") }

func (d Digest) sum() []byte {
	text := string(d[strings.IndexAny(string(d), "-:")+1:])
	if d.isHex() {
		sum, _ := hex.DecodeString(text)
		return sum
	}
	sum, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	return sum
}

// Equal compares two digests, however each is written.
func (d Digest) Equal(other Digest) bool {
	return d.Algorithm() == other.Algorithm() && len(d.sum()) > 0 && bytes.Equal(d.sum(), other.sum())
}

// Of hashes content with the algorithm and in the notation of d, which may be just "sha512-" or "sha256:".
func (d Digest) Of(content io.Reader) (Digest, error) {
	h := NewHash(d.Algorithm())
	if _, err := io.CopyBuffer(h, content, make([]byte, 128<<10)); err != nil {
		return "", err
	}
	if d.isHex() {
		return Digest(d.Algorithm() + ":" + hex.EncodeToString(h.Sum(nil))), nil
	}
	return Digest(d.Algorithm() + "-" + base64.StdEncoding.EncodeToString(h.Sum(nil))), nil
}
